#include "footprints.h"

/* In seconds. In a long take, only the steps around the present are shown. */
static const float NEARBY = 3;

enum { RING_POINTS = 20, SLIDE_POINTS = 16 };

#define PRINT_COLOR 0x5FD8A800U

typedef struct tracker {
    const stage *set;
    const lens *through;
    scene keyed; /* borrowed */
    vec3s treadmill;
} tracker;

/* Where a node was at a time, on the ground as that lies now. A treadmill carries the ground along, and so does playing
 * a clip in place. */
static vec3s ground_point(tracker *self, int node, float seconds) {
    const scene *shown = self->set->subject;
    scene_seek(&self->keyed, shown->seconds);
    vec3s point = glms_vec3_sub(scene_node_origin(shown, node), scene_node_origin(&self->keyed, node));
    scene_seek(&self->keyed, seconds);
    point = glms_vec3_add(point, scene_node_origin(&self->keyed, node));
    point = glms_vec3_muladds(self->treadmill, seconds - shown->seconds, point);
    point.y = self->set->place.planter.floor;
    return point;
}

static void draw_ring(const tracker *self, vec3s center, float radius, ui_color color, float thickness) {
    vec3s last = center;
    for (int i = 0; i <= RING_POINTS; i++) {
        const float angle = 2 * GLM_PIf * (float)i / RING_POINTS;
        const vec3s next = glms_vec3_add(center, (vec3s){{radius * cosf(angle), 0, radius * sinf(angle)}});
        if (i) lens_line(self->through, last, next, color, thickness);
        last = next;
    }
}

static void draw_contact(tracker *self, skel_mark contact) {
    const scene *subject = self->set->subject;
    const int joint = skel_skeleton_find_node(subject->skeleton, contact.name);
    const float now = subject->seconds;
    /* Of one across the loop, the piece that is nearer. */
    if (contact.to_seconds < contact.from_seconds && now < (contact.from_seconds + contact.to_seconds) / 2)
        contact.from_seconds = 0;
    else if (contact.to_seconds < contact.from_seconds)
        contact.to_seconds = scene_duration(subject);
    const float away = fmaxf(contact.from_seconds - now, now - contact.to_seconds);
    if (joint == SKEL_NONE || away > NEARBY) return;
    const vec3s center = ground_point(self, joint, (contact.from_seconds + contact.to_seconds) / 2);
    draw_ring(self, center, 0.1f * stage_model_size(self->set), PRINT_COLOR | (away <= 0 ? 0xFF : 0x70),
              away <= 0 ? 3 : 1.5f);
}

static float number_of(const json_t *object, const char *key) {
    return (float)json_number_value(json_object_get(object, key));
}

static void draw_slide(tracker *self, const json_t *slide) {
    const scene *subject = self->set->subject;
    const float from = number_of(slide, "time") - scene_start(subject),
                to = number_of(slide, "until") - scene_start(subject);
    if (fmaxf(from - subject->seconds, subject->seconds - to) > NEARBY) return;
    const int node = (int)number_of(slide, "node");
    const vec3s first = ground_point(self, node, from);
    vec3s last = first;
    for (int i = 1; i <= SLIDE_POINTS; i++) {
        const vec3s next = ground_point(self, node, glm_lerp(from, to, (float)i / SLIDE_POINTS));
        lens_line(self->through, last, next, UI_ERROR, 3);
        last = next;
    }
    draw_ring(self, last, 0.04f * stage_model_size(self->set), UI_ERROR, 2);
    ui_point at;
    if (project(self->through, first, &at)) ui_label((ui_point){at.x, at.y + 0.3f * ui_em()}, UI_ERROR, "slide");
}

void footprints_draw(const stage *set, const lens *through) {
    const scene *subject = set->subject;
    const skel_clip *clip = scene_clip(subject);
    if (!clip) return;
    float velocity[2];
    skel_clip_treadmill(clip, velocity);
    tracker self = {set, through, scene_borrow(subject), {{velocity[0], 0, velocity[1]}}};
    for (int i = 0; i < skel_clip_mark_count(clip, SKEL_MARK_CONTACT); i++)
        draw_contact(&self, skel_clip_mark(clip, SKEL_MARK_CONTACT, i));
    for (size_t i = 0; i < json_array_size(subject->warnings); i++) {
        const json_t *warning = json_array_get(subject->warnings, i), *slides = json_object_get(warning, "occurrences");
        if (!json_object_get(warning, "until") || (int)number_of(warning, "clip") != subject->clip) continue;
        for (size_t k = 0; k < json_array_size(slides); k++) draw_slide(&self, json_array_get(slides, k));
    }
    scene_return(&self.keyed);
}
