/* Streams a file through libxml2's SAX parser. Long lists become numbers as they arrive, and their text is never kept.
 *
 * No handler loads or declares anything, so no entity is expanded and no other file is opened. */
#include "collada/element.h"
#include "document/curve.h"
#include "load/numbers.h"

#include <libxml/SAX2.h>
#include <libxml/globals.h>
#include <libxml/parser.h>
#include <libxml/xmlerror.h>

#include <math.h>
#include <pthread.h>
#include <stdio.h>

enum { CHUNK_SIZE = 32 << 10, NAME_CACHE_SIZE = 256, LONGEST_CHARACTER = 4 };

#if LIBXML_VERSION >= 21200
typedef const xmlError *xml_error;
#else
typedef xmlError *xml_error;
#endif

/* libxml2 gives equal names the same address, so each is copied and classified about once. */
typedef struct cached_name {
    const xmlChar *theirs;
    const char *ours;
    content content;
} cached_name;

typedef struct parser {
    load *ld;
    xml_file *file;
    const char *root_tag;
    xmlParserCtxt *context;
    int skipped_lines;

    input *from;
    char *chunk; /* the bytes that were read last, of which libxml2 has had `given` */
    size_t chunk_size, given;

    element *open, *last_closed; /* the element that is open, and its last child so far */
    int depth;
    uint32_t node_count;
    bool is_finished;
    LIST(char) text;
    LIST(uint32_t) numbers; /* floats or integers */
    LIST(double) exact;     /* the same, once they may be late times */
    cached_name names[NAME_CACHE_SIZE];

    /* The arguments of the event that is being handled. */
    const xmlChar *name, **attributes;
    int count;

    int error_line;
    bool is_cut_short, has_bad_bytes;
    char error[256];
} parser;

static place here(const parser *self) {
    return (place){self->file->path, xmlSAX2GetLineNumber(self->context) + self->skipped_lines};
}

static content content_of_tag(const char *tag) {
    static const char *const tags[] = {"float_array", "int_array", "p", "h", "v", "vcount"};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (same_text(tag, tags[i])) return i < 2 ? CONTENT_FLOATS : CONTENT_INTEGERS;
    return CONTENT_TEXT;
}

static const cached_name *name_for(parser *self, const xmlChar *theirs) {
    cached_name *name = &self->names[hash_word(0, (uintptr_t)theirs) >> 40 & (NAME_CACHE_SIZE - 1)];
    if (name->theirs != theirs) {
        const char *ours = load_string(self->ld, (const char *)theirs, strlen((const char *)theirs));
        *name = (cached_name){theirs, ours, content_of_tag(ours)};
    }
    return name;
}

/* Without entity substitution, libxml2 hands over each '&' as "&#38;". */
static const char *attribute_value(load *ld, const xmlChar *start, const xmlChar *end) {
    char *value = load_string(ld, (const char *)start, (size_t)(end - start));
    /* Searching the copy would stall on the stores that have just made it. */
    const xmlChar *first = memchr(start, '&', (size_t)(end - start));
    char *to = first ? value + (first - start) : NULL;
    for (const char *from = to; from && (*to++ = *from);) from += strncmp(from, "&#38;", 5) == 0 ? 5 : 1;
    return value;
}

static void read_attributes(parser *self, element *into) {
    if (!self->count) return;
    attribute *attributes = NEW_RAW(self->ld, attribute, (size_t)self->count);
    into->attributes = attributes;
    for (const xmlChar **each = self->attributes; each < self->attributes + 5 * self->count; each += 5) {
        if (each[3] == each[4]) continue;
        attribute *added = &attributes[into->attribute_count++];
        *added = (attribute){name_for(self, each[0])->ours, attribute_value(self->ld, each[3], each[4])};
        if (same_text(added->name, "id")) add_id(self->ld, self->file, into, added->value);
    }
}

static void start_element(void *user) {
    parser *self = user;
    const cached_name name = *name_for(self, self->name);
    if (++self->depth > DEEPEST_NESTING)
        load_fail(self->ld, SKEL_ERROR_LIMIT, here(self), "<%s> is nested deeper than the limit of %d elements",
                  name.ours, DEEPEST_NESTING);
    if (!self->open && !same_text(name.ours, self->root_tag))
        load_fail(self->ld, SKEL_ERROR_FORMAT, here(self), "the root element is <%s>, not <%s>", name.ours,
                  self->root_tag);

    element *added = NEW_RAW(self->ld, element, 1);
    *added = (element){.tag = name.ours,
                       .parent = self->open,
                       .file = self->file,
                       .line = here(self).line,
                       .content = (uint8_t)name.content};
    *(self->last_closed ? &self->last_closed->next : self->open ? &self->open->first_child : &self->file->root) = added;
    read_attributes(self, added);
    if (is_tag(added, "node")) added->count = self->node_count++;
    self->file->has_inner_assets |= self->depth > 2 && is_tag(added, "asset");
    self->open = added;
    self->last_closed = NULL;
    self->text.count = self->numbers.count = self->exact.count = 0;
}

/* Only what follows a list says whether it holds times, and by then its text is gone. So once an animation's list has a
 * number that would be a late time, its text is read again as doubles. The floats from `first` on came from `text`. */
static void read_exact_numbers(parser *self, const char *text, size_t first) {
    const float *floats = (const float *)self->numbers.items;
    int is_late = self->exact.count > 0;
    for (size_t i = first; i < self->numbers.count; i++) is_late |= fabsf(floats[i]) >= LATE_TIME;
    if (!is_late) return;
    LIST_RESERVE(self->ld, self->exact, self->numbers.count + 1 - self->exact.count);
    for (; self->exact.count < first; self->exact.count++)
        self->exact.items[self->exact.count] = floats[self->exact.count];
    read_doubles(text, self->exact.items, &self->exact.count);
}

/* Turns the first `length` bytes of the text into numbers, and drops them. A space or the text's end follows them. */
static void read_numbers(parser *self, size_t length) {
    element *list = self->open;
    char *text = self->text.items;
    LIST_RESERVE(self->ld, self->numbers, length / 2 + 1);
    text[length] = '\0';
    const size_t first = self->numbers.count;
    const char *bad = list->content == CONTENT_FLOATS
                          ? read_floats(text, (float *)self->numbers.items, &self->numbers.count)
                          : read_integers(text, (int32_t *)self->numbers.items, &self->numbers.count);
    if (bad) {
        /* This is an error only if the list turns out to be used. */
        list->content = CONTENT_BAD_NUMBER;
        list->data = load_format(self->ld, "%.*s", LONGEST_SHOWN + 1, bad);
    } else if (list->content == CONTENT_FLOATS && is_tag(list->parent->parent, "animation")) {
        read_exact_numbers(self, text, first);
    }
    self->text.count -= length < self->text.count ? length + 1 : length;
    memmove(text, text + length + 1, self->text.count);
}

static void add_text(void *user) {
    parser *self = user;
    const size_t old_count = self->text.count, length = (size_t)self->count;
    LIST_RESERVE(self->ld, self->text, length + 1 + NUMBERS_PADDING);
    memcpy(self->text.items + old_count, self->name, length);
    self->text.count += length;
    memset(self->text.items + self->text.count, 0, 1 + NUMBERS_PADDING);
    if (self->open->content == CONTENT_TEXT) return;

    /* The last number may go on in the next piece. */
    size_t end = self->text.count;
    while (end > old_count && !is_space(self->text.items[end - 1])) end--;
    if (end > old_count) read_numbers(self, end - 1);
}

static void keep_numbers(parser *self, element *list) {
    if (self->text.count) read_numbers(self, self->text.count);
    if (list->content == CONTENT_BAD_NUMBER || !self->numbers.count) return;
    list->count = (uint32_t)self->numbers.count;
    if (self->exact.count)
        map_add(self->ld, &self->file->exact_numbers, list, NULL,
                load_copy(self->ld, self->exact.items, self->exact.count, sizeof(double)));
    if (list->count < CHUNK_SIZE) {
        list->data = load_copy(self->ld, self->numbers.items, list->count, sizeof(uint32_t));
        return;
    }
    list->data = load_resize(self->ld, self->numbers.items, self->numbers.capacity, list->count, sizeof(uint32_t));
    memset(&self->numbers, 0, sizeof self->numbers);
}

static void keep_text(parser *self, element *leaf) {
    size_t length = self->text.count;
    while (length && is_space(self->text.items[length - 1])) length--;
    if (!length || is_tag(leaf, "node")) return;
    leaf->data = memcpy(NEW(self->ld, char, length + 1 + NUMBERS_PADDING), self->text.items, length);
    leaf->count = (uint32_t)length;
}

static void end_element(void *user) {
    parser *self = user;
    element *closed = self->open;
    if (closed->content == CONTENT_TEXT)
        keep_text(self, closed);
    else if (closed->content != CONTENT_BAD_NUMBER)
        keep_numbers(self, closed);
    self->text.count = self->numbers.count = self->exact.count = 0;
    self->last_closed = closed;
    self->open = closed->parent;
    self->is_finished = --self->depth == 0;
}

static void refuse_declaration(void *user) {
    parser *self = user;
    load_fail(self->ld, SKEL_ERROR_LIMIT, here(self),
              "<!DOCTYPE> declares \"%s\", but XML entities and defaults are never expanded", (const char *)self->name);
}

/* ---- libxml2's callbacks. A failure must not jump through its frames, so each is caught and ends the input. ---- */

static void handle(parser *self, void (*event)(void *), const xmlChar *name, int count) {
    if (self->is_finished) return;
    self->name = name;
    self->count = count;
    if (!load_try(self->ld, event, self)) self->is_finished = true;
}

static void on_declaration(parser *self, const xmlChar *name) {
    handle(self, refuse_declaration, name, 0);
    xmlStopParser(self->context);
}

static void on_start(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                     const xmlChar **namespaces, int attribute_count, int default_count, const xmlChar **attributes) {
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)default_count;
    ((parser *)user)->attributes = attributes;
    handle(user, start_element, name, attribute_count);
}

static void on_end(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)prefix, (void)uri;
    handle(user, end_element, name, 0);
}

static void on_text(void *user, const xmlChar *text, int length) {
    parser *self = user;
    if (!self->open || self->last_closed || self->open->content == CONTENT_BAD_NUMBER) return;
    for (; !self->text.count && length && is_space((char)*text); length--) text++;
    if (length) handle(self, add_text, text, length);
}

static void on_entity(void *user, const xmlChar *name, int type, const xmlChar *public_id, const xmlChar *system_id,
                      xmlChar *value) { // NOLINT(readability-non-const-parameter): the signature is libxml2's
    (void)type, (void)public_id, (void)system_id, (void)value;
    on_declaration(user, name);
}

static void on_default(void *user, const xmlChar *owner, const xmlChar *name, int type, int kind, const xmlChar *value,
                       xmlEnumeration *choices) {
    (void)owner, (void)type, (void)kind, (void)value;
    xmlFreeEnumeration(choices);
    on_declaration(user, name);
}

/* Only the first fatal error counts: later ones mislead. */
static void on_error(void *user, xml_error error) {
    parser *self = user;
    if (error->level != XML_ERR_FATAL || self->is_finished || self->error[0] || !error->message) return;
    if (error->code == XML_ERR_INVALID_ENCODING) self->has_bad_bytes = true;
    const xmlParserInput *unread = self->context ? self->context->input : NULL;
    self->is_cut_short = !self->chunk_size && !self->has_bad_bytes && error->code != XML_ERR_TAG_NAME_MISMATCH &&
                         unread && unread->end - unread->cur <= LONGEST_CHARACTER;
    self->error_line = error->line + self->skipped_lines;
    snprintf(self->error, sizeof self->error, "%.*s", (int)strcspn(error->message, "\n"), error->message);
}

/* In older versions encoding errors come this way, and would otherwise be printed. */
static void on_generic_error(void *user, const char *format, ...) {
    (void)format;
    ((parser *)user)->has_bad_bytes = true;
}

/* ---- Reading ---- */

static void free_context(load *ld, void *context) {
    (void)ld;
    xmlFreeDoc(((xmlParserCtxt *)context)->myDoc);
    xmlFreeParserCtxt(context);
}

static void read_chunk(void *user) {
    parser *self = user;
    load_progress(self->ld, (size_t)self->from->position, (size_t)self->from->size);
    self->given = self->chunk_size = 0;
    self->chunk_size = input_read(self->from, self->chunk, CHUNK_SIZE);
}

static int on_read(void *user, char *buffer, int room) {
    parser *self = user;
    if (self->given == self->chunk_size && !self->error[0]) handle(self, read_chunk, NULL, 0);
    if (self->is_finished || self->error[0]) return 0;
    const size_t left = self->chunk_size - self->given, size = left < (size_t)room ? left : (size_t)room;
    memcpy(buffer, self->chunk + self->given, size);
    self->given += size;
    return (int)size;
}

/* The generic error handler is the thread's own, and the host gets it back. */
static void parse(parser *self) {
    const xmlGenericErrorFunc handler = xmlGenericError;
    void *handler_context = xmlGenericErrorContext;
    xmlSetGenericErrorFunc(self, on_generic_error);
    /* HUGE lifts libxml2's limit of 256 levels. What else it guards against needs entities, which are refused. */
    xmlCtxtUseOptions(self->context, XML_PARSE_NONET | XML_PARSE_HUGE);
    xmlParseDocument(self->context);
    xmlSetGenericErrorFunc(handler_context, handler);
}

static _Noreturn void fail_on_syntax(const parser *self) {
    const place where = self->error_line ? (place){self->file->path, self->error_line} : here(self);
    const char *cause = self->error[0] && !self->has_bad_bytes
                            ? self->error
                            : "its bytes do not fit its encoding, which is UTF-8 unless it names another";
    if (!self->file->size) load_fail(self->ld, SKEL_ERROR_FORMAT, (place){where.file, 0}, "the file is empty");
    if (!self->open)
        load_fail(self->ld, SKEL_ERROR_FORMAT, where, "not a COLLADA file, or broken before <%s>: %s", self->root_tag,
                  cause);
    if (self->is_cut_short)
        load_fail(self->ld, SKEL_ERROR_FORMAT, where, "the file is cut short: it ends inside the <%s> of line %d",
                  self->open->tag, self->open->line);
    load_fail(self->ld, SKEL_ERROR_FORMAT, where, "broken XML inside <%s>: %s", self->open->tag, cause);
}

/* XML forbids space before its declaration, but editors and templates leave some. */
static size_t skip_leading_space(parser *self, const char *bytes, size_t size) {
    const size_t mark = size - without_mark((byte_range){(const unsigned char *)bytes, size}).size;
    size_t skipped = mark;
    for (; skipped < size && is_space(bytes[skipped]); skipped++) self->skipped_lines += bytes[skipped] == '\n';
    return skipped > mark ? skipped : 0;
}

xml_file *xml_read(input *from, const char *root_tag) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    load *ld = from->ld;
    parser *self = NEW(ld, parser, 1);
    self->ld = ld;
    self->root_tag = root_tag;
    self->file = NEW(ld, xml_file, 1);
    self->file->path = from->path;
    self->from = from;
    self->chunk = NEW_RAW(ld, char, CHUNK_SIZE);
    read_chunk(self);
    self->given = skip_leading_space(self, self->chunk, self->chunk_size);

    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .entityDecl = on_entity,
                             .attributeDecl = on_default,
                             .serror = on_error};
    void **cleanup = load_defer(ld, free_context);
    *cleanup = self->context = xmlCreateIOParserCtxt(&handler, self, on_read, NULL, self, XML_CHAR_ENCODING_NONE);
    if (!self->context) load_fail(ld, SKEL_ERROR_MEMORY, (place){from->path, 0}, "out of memory");
    parse(self);
    self->file->size = from->position;
    if (ld->error.code != SKEL_ERROR_NONE) load_fail_again(ld);
    if (!self->is_finished) fail_on_syntax(self);

    free_context(ld, self->context);
    *cleanup = NULL;
    input_close(from);
    RELEASE(ld, self->chunk, CHUNK_SIZE);
    LIST_RELEASE(ld, self->text);
    LIST_RELEASE(ld, self->numbers);
    LIST_RELEASE(ld, self->exact);
    return self->file;
}
