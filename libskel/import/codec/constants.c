#include "codec/constants.h"

/* Of a lane's budget: a scale or shear that is this near to none, at rest too, is noise of its file's digits. */
static const float noise_share = 0.1f;

char *bundles_extend(load *ld, bundle_list *to, size_t size) {
    const size_t words = size / sizeof *to->items, spare = ROW_OVERREAD / sizeof *to->items;
    LIST_RESERVE(ld, *to, words + spare);
    to->count += words;
    return memset(to->items + to->count - words, 0, size + ROW_OVERREAD);
}

bool spline_settles(const spline *of, uint32_t number, float *value) {
    const float choices[] = {of->unstored[number], plane_default(number), spline_middle(of, number)};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (spline_straying(of, number, *value = choices[i]) <= of->allowed[number]) return true;
    return false;
}

/* Whole planes of scale and shear are left out of a clip unless some joint needs them. */
static bool needs_plane(const spline *of, uint32_t number, float value) {
    const float off = fabsf(value - plane_default(number)), lever = of->lane->levers[stream_of_plane(number)];
    return off > 0 && (number < PLANES_RIGID || !(lever > 0) || lever * off > noise_share * of->lane->budget ||
                       spline_straying(of, number, plane_default(number)) > of->allowed[number]);
}

void find_constants(load *ld, spline *of, constant_list *found, pose_reach *reach) {
    for (uint32_t number = 0; number < NUMBERS; number++) {
        float value;
        if (!spline_settles(of, number, &value)) continue;
        of->errors[number] = spline_straying(of, number, value);
        if (needs_plane(of, number, value))
            reach_number(reach, of->index, number);
        else
            of->errors[number] = glm_max(of->errors[number], spline_straying(of, number, plane_default(number)));
        if (value != of->unstored[number]) LIST_ADD(ld, *found, (constant){of->index, number, value});
    }
}

void find_fixed_constants(load *ld, const rest_pose *rest, uint32_t index, const skel_transform *value,
                          constant_list *found, pose_reach *reach) {
    skel_transform unstored = rest_of_lane(rest, index), aligned = *value, numbers = *value;
    align_rotation(&aligned, &unstored);
    if (glm_vec4_eqv(aligned.rotation, unstored.rotation))
        glm_quat_identity(numbers.rotation);
    else
        whole_turn(unstored.rotation, aligned.rotation, numbers.rotation);
    project_turn(numbers.rotation);
    glm_quat_identity(unstored.rotation);
    for (uint32_t number = 0; number < NUMBERS; number++) {
        const float wanted = ((const float *)&numbers)[number];
        if (wanted != plane_default(number)) reach_number(reach, index, number);
        if (wanted != ((const float *)&unstored)[number]) LIST_ADD(ld, *found, (constant){index, number, wanted});
    }
}

/* A constant as it is stored. */
typedef struct placed {
    uint32_t window; /* those of tracks come after all those of joints */
    uint16_t place;
    float value;
} placed;

enum { FIRST_TRACK_WINDOW = 1 << 16 };

static int compare_places(const void *first, const void *second) {
    const placed *a = first, *b = second;
    return a->window != b->window ? (a->window < b->window ? -1 : 1) : a->place - b->place;
}

void pack_constants(load *ld, const constant_list *list, uint32_t joint_count, bundle_list *out) {
    const size_t count = list->count;
    placed *all = NEW_RAW(ld, placed, count);
    for (size_t i = 0; i < count; i++) {
        const constant *each = &list->items[i];
        const bool is_track = each->index >= joint_count;
        const uint32_t index = is_track ? each->index - joint_count : each->index;
        all[i] = (placed){index / WINDOW_LANES + (is_track ? FIRST_TRACK_WINDOW : 0u),
                          place_of(is_track, index, each->number), each->value};
    }
    qsort(all, count, sizeof *all, compare_places);
    for (size_t first = 0, end; first < count; first = end) {
        const uint32_t window = all[first].window;
        for (end = first; end < count && all[end].window == window;) end++;
        const bundle header = constants_header(window >= FIRST_TRACK_WINDOW, window % FIRST_TRACK_WINDOW * WINDOW_LANES,
                                               (uint16_t)(end - first));
        char *bytes = memcpy(bundles_extend(ld, out, header.size), &header, CONSTANTS_HEADER);
        for (size_t i = first; i < end; i++) set_constant(bytes, header.count, i - first, all[i].place, all[i].value);
    }
    RELEASE(ld, all, count);
}
