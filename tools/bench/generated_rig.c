/* A centipede: a spine with three legs on each joint. No track is constant, which is the worst case for sampling. */
#include "generated_rig.h"

#include "bench.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SPINE_JOINTS = 20,
    LEGS = 3,
    LEG_JOINTS = 5,
    SEGMENT_JOINTS = 1 + LEGS * LEG_JOINTS,
    JOINTS = SPINE_JOINTS * SEGMENT_JOINTS,
    KEYS = 61,
    KEYS_PER_SECOND = 30
};

/* One element of each joint's transform, and the channel that swings it. */
typedef struct element {
    const char *tag, *sid;
    const char *axis; /* of a rotation */
    int width;
    double middle[3], swing;
} element;

static const element elements[] = {
    {"translate", "location", "", 3, {0, 0.08, 0}, 0.005},
    {"rotate", "z", "0 0 1", 1, {0}, 12},
    {"rotate", "y", "0 1 0", 1, {0}, 12},
    {"rotate", "x", "1 0 0", 1, {0}, 12},
    {"scale", "size", "", 3, {1, 1, 1}, 0.02},
};
enum { ELEMENTS = sizeof elements / sizeof *elements };

/* Waves of one to three cycles, with phases a golden angle apart so that no two are alike. */
static void write_values(FILE *out, int joint, int kind, int key) {
    const element *el = &elements[kind];
    for (int i = 0; i < el->width; i++) {
        int wave = (joint * ELEMENTS + kind) * 3 + i;
        double angle = 2.399963 * wave + 2 * GLM_PI * (1 + (joint + kind + i) % 3) * key / (KEYS - 1);
        fprintf(out, " %.6g", el->middle[i] + el->swing * sin(angle));
    }
}

static void begin_source(FILE *out, const char *id, int width) {
    fprintf(out, "<source id='%s'><float_array id='%s-array' count='%d'>", id, id, KEYS * width);
}

static void end_source(FILE *out, const char *id, int width, const char *first_param) {
    fprintf(out, "</float_array><technique_common><accessor source='#%s-array' count='%d' stride='%d'>", id, KEYS,
            width);
    fprintf(out, "<param name='%s' type='float'/>", first_param);
    if (width == 3) fputs("<param name='Y' type='float'/><param name='Z' type='float'/>", out);
    fputs("</accessor></technique_common></source>\n", out);
}

static void write_channel(FILE *out, int joint, int kind) {
    const element *el = &elements[kind];
    char times[32], values[32];
    snprintf(times, sizeof times, "j%d-%s-times", joint, el->sid);
    snprintf(values, sizeof values, "j%d-%s-values", joint, el->sid);

    fputs("<animation>", out);
    begin_source(out, times, 1);
    for (int key = 0; key < KEYS; key++) fprintf(out, " %.9g", (double)key / KEYS_PER_SECOND);
    end_source(out, times, 1, "TIME");
    begin_source(out, values, el->width);
    for (int key = 0; key < KEYS; key++) write_values(out, joint, kind, key);
    end_source(out, values, el->width, el->width == 1 ? "ANGLE" : "X");
    fprintf(out,
            "<sampler id='%s-sampler'><input semantic='INPUT' source='#%s'/><input semantic='OUTPUT' source='#%s'/>"
            "</sampler><channel source='#%s-sampler' target='j%d/%s%s'/></animation>\n",
            values, times, values, values, joint, el->sid, el->width == 1 ? ".ANGLE" : "");
}

static void open_joint(FILE *out, int joint) {
    fprintf(out, "<node id='j%d' type='JOINT'>", joint);
    for (int kind = 0; kind < ELEMENTS; kind++) {
        fprintf(out, "<%s sid='%s'>%s", elements[kind].tag, elements[kind].sid, elements[kind].axis);
        write_values(out, joint, kind, 0);
        fprintf(out, "</%s>", elements[kind].tag);
    }
}

static void close_joints(FILE *out, int count) {
    for (int i = 0; i < count; i++) fputs("</node>\n", out);
}

char *generate_rig(size_t *size) {
    char *text;
    FILE *out = open_memstream(&text, size);
    if (!out) FAIL("out of memory");

    fputs("<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'><library_animations>\n", out);
    for (int joint = 0; joint < JOINTS; joint++)
        for (int kind = 0; kind < ELEMENTS; kind++) write_channel(out, joint, kind);

    fputs("</library_animations><library_visual_scenes><visual_scene id='scene'>\n", out);
    for (int joint = 0; joint < JOINTS; joint++) {
        open_joint(out, joint);
        int place = joint % SEGMENT_JOINTS;
        if (place > 0 && place % LEG_JOINTS == 0) close_joints(out, LEG_JOINTS);
    }
    close_joints(out, SPINE_JOINTS);
    fputs("</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#scene'/></scene></COLLADA>\n",
          out);

    if (fclose(out) != 0) FAIL("out of memory");
    return text;
}
