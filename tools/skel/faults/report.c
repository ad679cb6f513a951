#include "report.h"

#include "base/text.h"
#include "output/json.h"

#include <stdlib.h>

enum { MOST_NAMED = 3 };

static const struct {
    const char *name, *noun, *chosen;
} kinds[] = {[FAULT_FLIP] = {"flip", "Euler flip", "first"},
             [FAULT_POP] = {"pop", "sudden pop", "worst"},
             [FAULT_LOOP] = {"loop", NULL, NULL},
             [FAULT_SLIDE] = {"slide", "foot slide", "worst"}};

static int by_joint_and_time(const void *first, const void *second) {
    const occurrence *a = first, *b = second;
    return a->joint != b->joint ? a->joint - b->joint : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* As in: 5 joints ("hip", "knee", "toe", ...) */
static void append_joints(char **message, const scene *subject, occurrences found) {
    char *names = text_format("%s", "");
    int count = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (i && found.items[i].joint == found.items[i - 1].joint) continue;
        if (count++ < MOST_NAMED)
            text_append(&names, "%s\"%s\"", i ? ", " : "", scene_node_name(subject, found.items[i].joint));
    }
    text_append(message, "%d joint%s (%s%s)", count, plural(count), names, count > MOST_NAMED ? ", ..." : "");
    free(names);
}

static void append_size(char **message, const occurrence *of) {
    if (of->degrees > 0)
        text_append(message, "%.0f degrees", (double)of->degrees);
    else
        text_append(message, "%.3g m", (double)of->metres);
}

/* As in: clip "run" has 2 sudden pops in 1 joint ("hip"); the worst is at 0.52 s, by 30 degrees */
static char *describe(const survey *of, fault_kind kind, occurrences found, const occurrence *worst) {
    const char *clip = skel_clip_name(of->clip), *joint = scene_node_name(of->subject, worst->joint);
    char *message = kind == FAULT_LOOP ? text_format("the ends of the loop \"%s\" do not meet in ", clip)
                                       : text_format("clip \"%s\" has %zu %s%s in ", clip, found.count,
                                                     kinds[kind].noun, found.count == 1 ? "" : "s");
    append_joints(&message, of->subject, found);
    if (kind == FAULT_LOOP) {
        text_append(&message, "; \"%s\" is off by ", joint);
    } else {
        if (found.count > 1) text_append(&message, "; the %s is", kinds[kind].chosen);
        if (found.items[0].joint != found.items[found.count - 1].joint) text_append(&message, " in \"%s\"", joint);
        text_append(&message, " at %.2f s%s", (double)(skel_clip_start(of->clip) + worst->seconds),
                    kind == FAULT_FLIP ? "" : ", by ");
    }
    if (kind != FAULT_FLIP) append_size(&message, worst);
    return message;
}

/* These let a program, or a click in the viewer, go to the fault. Returns `object`. */
static json_t *with_place(json_t *object, const survey *of, const occurrence *fault) {
    const float start = skel_clip_start(of->clip);
    json_object_set_new(object, "clip", json_integer(of->clip_index));
    json_object_set_new(object, "node", json_integer(fault->joint));
    json_object_set_new(object, "time", json_float(start + fault->seconds));
    if (fault->until > fault->seconds) json_object_set_new(object, "until", json_float(start + fault->until));
    json_object_set_new(object, "severity", json_float(100 * fault->seen / of->body->size));
    return object;
}

void report_motion(scene *subject, const survey *of, fault_kind kind, occurrences found) {
    if (!found.count) return;
    qsort(found.items, found.count, sizeof *found.items, by_joint_and_time);
    const occurrence *worst = found.items;
    json_t *all = json_array();
    for (const occurrence *each = found.items; each < found.items + found.count; each++) {
        if (kind == FAULT_FLIP ? each->seconds < worst->seconds : each->seen > worst->seen) worst = each;
        json_array_append_new(all, with_place(json_object(), of, each));
    }
    json_t *warning = scene_warn(subject, kinds[kind].name, describe(of, kind, found, worst));
    json_object_set_new(with_place(warning, of, worst), "occurrences", all);
    free(found.items);
}
