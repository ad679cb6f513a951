/* Each mesh is a tube of rings, which its skin draws out through its share of the joints. */
#include "parts.h"

#include <cglm/cglm.h>

enum { RING = 16, INFLUENCES = 4, PROPS_PER_ROW = 100 };

#define RADIUS 0.03

static int ring_count(int vertices) {
    return vertices > 2 * RING ? vertices / RING : 2;
}

/* The rings from `first` up to `end` are wider. */
typedef struct bulge {
    int first, end;
} bulge;

static void write_tube(const char *id, int rings, bulge wider, FILE *out) {
    fprintf(out, "<geometry id='%s'><mesh>", id);
    const source positions = {id, "positions", rings * RING, 3, "X"};
    source_begin(&positions, out);
    for (int ring = 0; ring < rings; ring++) {
        const double radius = ring >= wider.first && ring < wider.end ? 2 * RADIUS : RADIUS;
        for (int i = 0; i < RING; i++)
            fprintf(out, " %.6g %.6g %.6g", radius * sin(2 * GLM_PI * i / RING), RADIUS * ring / rings,
                    radius * cos(2 * GLM_PI * i / RING));
    }
    source_end(&positions, out);
    fprintf(out,
            "<vertices id='%s-vertices'><input semantic='POSITION' source='#%s-positions'/></vertices>"
            "<triangles material='surface' count='%d'><input semantic='VERTEX' source='#%s-vertices' offset='0'/><p>",
            id, id, 2 * (rings - 1) * RING, id);
    for (int vertex = 0; vertex < (rings - 1) * RING; vertex++) {
        const int next = vertex - vertex % RING + (vertex + 1) % RING;
        fprintf(out, " %d %d %d %d %d %d", vertex, next, next + RING, vertex, next + RING, vertex + RING);
    }
    fputs("</p></triangles></mesh></geometry>\n", out);
}

/* Each morph target widens its own stretch of the tube. */
static void write_geometries(const dimensions *size, const char *id, FILE *out) {
    const int rings = ring_count(size->vertices);
    write_tube(id, rings, (bulge){0}, out);
    for (int morph = 0; morph < size->morphs; morph++) {
        char target[2 * ID_SIZE];
        snprintf(target, sizeof target, "%s-target%d", id, morph);
        const int first = (int)((double)morph / size->morphs * rings);
        write_tube(target, rings, (bulge){first, first + 1 + rings / size->morphs}, out);
    }
}

static void write_morph(const dimensions *size, const char *id, FILE *out) {
    fprintf(out, "<controller id='%s-morph'><morph source='#%s'><source id='%s-targets'><IDREF_array count='%d'>", id,
            id, id, size->morphs);
    for (int morph = 0; morph < size->morphs; morph++) fprintf(out, " %s-target%d", id, morph);
    fputs("</IDREF_array></source>", out);
    const source weights = {id, "amounts", size->morphs, 1, "MORPH_WEIGHT"};
    source_begin(&weights, out);
    for (int morph = 0; morph < size->morphs; morph++) fputs(" 0.5", out);
    source_end(&weights, out);
    fprintf(out,
            "<targets><input semantic='MORPH_TARGET' source='#%s-targets'/>"
            "<input semantic='MORPH_WEIGHT' source='#%s-amounts'/></targets></morph></controller>\n",
            id, id);
}

/* A ring has the weights of a cubic B-spline over four joints in a row. */
static void write_weights(const char *id, int rings, int entries, FILE *out) {
    const int spans = entries - INFLUENCES + 1;
    const source weights = {id, "weights", rings * INFLUENCES, 1, "WEIGHT"};
    source_begin(&weights, out);
    for (int ring = 0; ring < rings; ring++) {
        const double t = fmod((double)ring * spans / rings, 1), s = 1 - t;
        fprintf(out, " %.6g %.6g %.6g %.6g", s * s * s / 6, 2.0 / 3 - t * t * (1 - t / 2),
                2.0 / 3 - s * s * (1 - s / 2), t * t * t / 6);
    }
    source_end(&weights, out);
    fprintf(
        out,
        "<joints><input semantic='JOINT' source='#%s-joints'/><input semantic='INV_BIND_MATRIX' source='#%s-binds'/>"
        "</joints><vertex_weights count='%d'><input semantic='JOINT' source='#%s-joints' offset='0'/>"
        "<input semantic='WEIGHT' source='#%s-weights' offset='1'/><vcount>",
        id, id, rings * RING, id, id);
    for (int vertex = 0; vertex < rings * RING; vertex++) fprintf(out, " %d", INFLUENCES);
    fputs("</vcount><v>", out);
    for (int vertex = 0; vertex < rings * RING; vertex++)
        for (int i = 0, ring = vertex / RING; i < INFLUENCES; i++)
            fprintf(out, " %d %d", (int)((double)ring * spans / rings) + i, ring * INFLUENCES + i);
    fputs("</v></vertex_weights>", out);
}

static void write_skin(const dimensions *size, int mesh, const char *id, FILE *out) {
    const int share = size->joints / size->meshes, entries = share > INFLUENCES ? share : INFLUENCES;
    const int first = (int)((double)mesh / size->meshes * size->joints);
    fprintf(
        out,
        "<controller id='%s-skin'><skin source='#%s%s'><source id='%s-joints'><Name_array id='%s-names' count='%d'>",
        id, id, size->morphs ? "-morph" : "", id, id, entries);
    for (int i = 0; i < entries; i++) fprintf(out, " j%d", (first + i) % size->joints);
    fprintf(out,
            "</Name_array><technique_common><accessor source='#%s-names' count='%d'>"
            "<param name='JOINT' type='name'/></accessor></technique_common></source>",
            id, entries);
    const source binds = {id, "binds", entries, 16, "TRANSFORM"};
    source_begin(&binds, out);
    for (int i = 0; i < entries; i++) fputs(" 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", out);
    source_end(&binds, out);
    write_weights(id, ring_count(size->vertices), entries, out);
    fputs("</skin></controller>\n", out);
}

void write_mesh_libraries(const dimensions *size, FILE *out) {
    for (int mesh = 0; mesh < size->meshes; mesh++) {
        char id[ID_SIZE];
        snprintf(id, sizeof id, "m%d", mesh);
        fprintf(out,
                "<library_effects><effect id='%s-effect'><profile_COMMON><technique sid='common'><lambert><diffuse>"
                "<color>0.8 %.6g 0.2 1</color></diffuse></lambert></technique></profile_COMMON></effect>"
                "</library_effects><library_materials><material id='%s-material'><instance_effect url='#%s-effect'/>"
                "</material></library_materials><library_geometries>\n",
                id, (double)mesh / size->meshes, id, id);
        write_geometries(size, id, out);
        fputs("</library_geometries><library_controllers>\n", out);
        if (size->morphs) write_morph(size, id, out);
        write_skin(size, mesh, id, out);
        fputs("</library_controllers>\n", out);
    }
    if (!size->props) return;
    fputs("<library_geometries>", out);
    write_tube("prop", 2, (bulge){0}, out);
    fputs("</library_geometries>\n", out);
}

void write_mesh_nodes(const dimensions *size, FILE *out) {
    for (int mesh = 0; mesh < size->meshes; mesh++)
        fprintf(out,
                "<node name='m%d'><instance_controller url='#m%d-skin'><skeleton>#j0</skeleton><bind_material>"
                "<technique_common><instance_material symbol='surface' target='#m%d-material'/></technique_common>"
                "</bind_material></instance_controller></node>\n",
                mesh, mesh, mesh);
    for (int prop = 0; prop < size->props; prop++)
        fprintf(out, "<node name='p%d'><translate>%de-1 0 %de-1</translate><instance_geometry url='#prop'/></node>\n",
                prop, prop % PROPS_PER_ROW, prop / PROPS_PER_ROW);
}
