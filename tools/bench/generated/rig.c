/* A centipede: a spine with legs on each joint. No track is constant, which is the worst case for sampling. */
#include "parts.h"

#include <cglm/cglm.h>

enum { LEG_JOINTS = 5, KEYS_PER_SECOND = 30, KEYS_PER_LAP = 60 };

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

/* Waves of one to three cycles a lap, with phases a golden angle apart so that no two are alike. */
static void write_values(int joint, int kind, int key, FILE *out) {
    const element *el = &elements[kind];
    for (int i = 0; i < el->width; i++) {
        const double wave = ((double)joint * ELEMENTS + kind) * 3 + i;
        const double angle = 2.399963 * wave + 2 * GLM_PI * (1 + (joint + kind + i) % 3) * key / KEYS_PER_LAP;
        fprintf(out, " %.6g", el->middle[i] + el->swing * sin(angle));
    }
}

static void write_channel(const dimensions *size, int clip, int joint, int kind, FILE *out) {
    const element *el = &elements[kind];
    char id[ID_SIZE];
    snprintf(id, sizeof id, "c%d-j%d-%s", clip, joint, el->sid);
    const source times = {id, "times", size->keys, 1, "TIME"},
                 values = {id, "values", size->keys, el->width, el->width == 1 ? "ANGLE" : "X"};

    fputs("<animation>", out);
    source_begin(&times, out);
    for (int key = 0; key < size->keys; key++) fprintf(out, " %.9g", (double)key / KEYS_PER_SECOND);
    source_end(&times, out);
    source_begin(&values, out);
    for (int key = 0; key < size->keys; key++) write_values(joint, kind, clip + key, out);
    source_end(&values, out);
    fprintf(out,
            "<sampler id='%s-sampler'><input semantic='INPUT' source='#%s-times'/>"
            "<input semantic='OUTPUT' source='#%s-values'/></sampler>"
            "<channel source='#%s-sampler' target='j%d/%s%s'/></animation>\n",
            id, id, id, id, joint, el->sid, el->width == 1 ? ".ANGLE" : "");
}

/* Each clip moves the joints that follow those of the one before. */
void write_clip_libraries(const dimensions *size, FILE *out) {
    fputs("<library_animations>\n", out);
    for (int clip = 0, joint = 0; clip < size->clips; clip++) {
        fprintf(out, "<animation id='c%d'>", clip);
        for (int i = 0; i < size->moving; i++, joint = (joint + 1) % size->joints)
            for (int kind = 0; kind < ELEMENTS; kind++) write_channel(size, clip, joint, kind, out);
        fputs("</animation>\n", out);
    }
    fputs("</library_animations><library_animation_clips>\n", out);
    for (int clip = 0; clip < size->clips; clip++)
        fprintf(out, "<animation_clip id='clip%d' end='%.9g'><instance_animation url='#c%d'/></animation_clip>\n", clip,
                (double)(size->keys - 1) / KEYS_PER_SECOND, clip);
    fputs("</library_animation_clips>\n", out);
}

static void open_joint(int joint, FILE *out) {
    fprintf(out, "<node id='j%d' sid='j%d' type='JOINT'>", joint, joint);
    for (int kind = 0; kind < ELEMENTS; kind++) {
        fprintf(out, "<%s sid='%s'>%s", elements[kind].tag, elements[kind].sid, elements[kind].axis);
        write_values(joint, kind, 0, out);
        fprintf(out, "</%s>", elements[kind].tag);
    }
}

void write_joint_nodes(const dimensions *size, FILE *out) {
    int depth = 0;
    for (int joint = 0; joint < size->joints; joint++) {
        open_joint(joint, out);
        depth++;
        const int place = joint % (1 + size->legs * LEG_JOINTS);
        if (place == 0 || place % LEG_JOINTS != 0) continue;
        for (int i = 0; i < LEG_JOINTS; i++, depth--) fputs("</node>\n", out);
    }
    for (; depth > 0; depth--) fputs("</node>\n", out);
}
