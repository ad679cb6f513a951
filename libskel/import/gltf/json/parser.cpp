#include "gltf/json/parser.h"

#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

static_assert(PARSER_PADDING >= simdjson::SIMDJSON_PADDING);

namespace {

namespace dom = simdjson::dom;

/* simdjson's own count stops at 24 bits. */
template <typename Container> uint32_t count_of(Container container) {
    auto count = static_cast<uint32_t>(container.size());
    if (count < 0xffffff) return count;
    count = 0;
    for (auto each = container.begin(); each != container.end(); ++each) count++;
    return count;
}

void sort_keys(parsed *members, uint32_t count) {
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(),
                     [=](uint32_t a, uint32_t b) { return std::strcmp(members[a].key, members[b].key) < 0; });
    for (uint32_t i = 0; i < count; i++) members[i].sorted = order[i] & (PARSER_MOST_VALUES - 1);
}

/* simdjson's tape can only be walked, and glTF refers to all by index. So what a container holds is set side by side.
 */
struct copier {
    parsed *next_value;
    char *next_string;
    size_t deepest;
    bool is_too_deep = false;

    const char *copy_string(std::string_view text) {
        char *start = next_string;
        std::memcpy(start, text.data(), text.size());
        start[text.size()] = '\0';
        next_string += text.size() + 1;
        return start;
    }

    parsed *open(parsed &container, uint32_t count, size_t depth) {
        is_too_deep |= depth > deepest;
        parsed *inner = next_value;
        next_value += count;
        container.inner = inner;
        container.count = count;
        return inner;
    }

    void copy_array(dom::array from, parsed &to, size_t depth) {
        parsed *next = open(to, count_of(from), depth);
        for (const dom::element each : from) copy(each, nullptr, *next++, depth + 1);
    }

    void copy_object(dom::object from, parsed &to, size_t depth) {
        parsed *members = open(to, count_of(from), depth), *next = members;
        for (const dom::key_value_pair each : from) copy(each.value, copy_string(each.key), *next++, depth + 1);
        if (to.count > FEW_MEMBERS) sort_keys(members, to.count);
    }

    void copy(dom::element from, const char *key, parsed &to, size_t depth) {
        to = parsed{};
        to.key = key;
        switch (from.type()) {
        case dom::element_type::NULL_VALUE: to.kind = PARSED_NULL; break;
        case dom::element_type::BOOL: to.kind = from.get_bool().value_unsafe() ? PARSED_TRUE : PARSED_FALSE; break;
        case dom::element_type::INT64:
            to.kind = PARSED_INTEGER;
            to.integer = from.get_int64().value_unsafe();
            break;
        case dom::element_type::STRING:
            to.kind = PARSED_STRING;
            to.text = copy_string(from.get_string().value_unsafe());
            to.count = static_cast<uint32_t>(from.get_string_length().value_unsafe());
            break;
        case dom::element_type::ARRAY:
            to.kind = PARSED_ARRAY;
            copy_array(from.get_array().value_unsafe(), to, depth);
            break;
        case dom::element_type::OBJECT:
            to.kind = PARSED_OBJECT;
            copy_object(from.get_object().value_unsafe(), to, depth);
            break;
        default: to.kind = PARSED_REAL; to.real = from.get_double().value_unsafe();
        }
    }
};

} // namespace

parser_outcome parser_run(const unsigned char *text, size_t size, size_t deepest, parsed *values, char *strings) try {
    dom::parser parser;
    dom::element root;
    /* simdjson counts the document as a level, and an empty container as none. */
    simdjson::error_code error = parser.allocate(size, deepest + 1);
    if (!error) error = parser.parse(text, size, false).get(root);
    if (error == simdjson::DEPTH_ERROR) return PARSER_TOO_DEEP;
    if (error) return error == simdjson::MEMALLOC ? PARSER_NO_MEMORY : PARSER_REFUSED;
    copier work{values + 1, nullptr, deepest};
    work.next_string = strings;
    work.copy(root, nullptr, *values, 1);
    return work.is_too_deep ? PARSER_TOO_DEEP : PARSER_DONE;
} catch (const std::bad_alloc &) {
    return PARSER_NO_MEMORY;
}
