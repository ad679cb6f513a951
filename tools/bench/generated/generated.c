#include "parts.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_DIMENSION = 100 * 1000 * 1000 };

bool dimensions_parse(const char *text, dimensions *out) {
    *out = (dimensions){.joints = 320, .legs = 3, .clips = 1, .keys = 61, .moving = LARGEST_DIMENSION, .meshes = 1};
    const struct {
        const char *prefix;
        int *value, least;
    } known[] = {{"joints=", &out->joints, 1},     {"legs=", &out->legs, 0},     {"clips=", &out->clips, 0},
                 {"keys=", &out->keys, 2},         {"moving=", &out->moving, 1}, {"meshes=", &out->meshes, 0},
                 {"vertices=", &out->vertices, 0}, {"morphs=", &out->morphs, 0}, {"props=", &out->props, 0}};
    const size_t count = sizeof known / sizeof *known;
    while (*text) {
        size_t i = 0;
        while (i < count && strncmp(text, known[i].prefix, strlen(known[i].prefix)) != 0) i++;
        if (i == count) return false;
        text += strlen(known[i].prefix);
        char *end;
        const long value = strtol(text, &end, 10);
        if (end == text || (*end && *end != ',') || value < known[i].least || value > LARGEST_DIMENSION) return false;
        *known[i].value = (int)value;
        text = *end ? end + 1 : end;
    }
    if (out->moving > out->joints) out->moving = out->joints;
    if (!out->vertices) out->meshes = 0;
    return true;
}

void source_begin(const source *of, FILE *out) {
    fprintf(out, "<source id='%s-%s'><float_array id='%s-%s-array' count='%d'>", of->id, of->suffix, of->id, of->suffix,
            of->count * of->width);
}

void source_end(const source *of, FILE *out) {
    fprintf(out, "</float_array><technique_common><accessor source='#%s-%s-array' count='%d' stride='%d'>", of->id,
            of->suffix, of->count, of->width);
    fprintf(out, "<param name='%s' type='%s'/>", of->first_param, of->width == 16 ? "float4x4" : "float");
    if (of->width == 3) fputs("<param name='Y' type='float'/><param name='Z' type='float'/>", out);
    fputs("</accessor></technique_common></source>\n", out);
}

void generate_model(const dimensions *size, FILE *out) {
    fputs("<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>\n", out);
    write_mesh_libraries(size, out);
    write_clip_libraries(size, out);
    fputs("<library_visual_scenes><visual_scene id='scene'>\n", out);
    write_joint_nodes(size, out);
    write_mesh_nodes(size, out);
    fputs("</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#scene'/></scene></COLLADA>\n",
          out);
}
