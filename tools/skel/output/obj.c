#include "obj.h"

#include "base/text.h"
#include "output.h"
#include "scene/posed_mesh.h"

#include <stdlib.h>

typedef struct obj_writer {
    FILE *stream;
    size_t vertex_count; /* written so far */
    size_t *numbers;     /* for each vertex of the present mesh: its number in the file, from 1, or 0 if unwritten */
} obj_writer;

static void write_vertices(obj_writer *writer, const posed_mesh *mesh, const uint32_t *indices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (writer->numbers[indices[i]]) continue;
        writer->numbers[indices[i]] = ++writer->vertex_count;
        vec3s position = mesh->positions[indices[i]];
        fprintf(writer->stream, "v %.9g %.9g %.9g\n", position.x, position.y, position.z);
    }
}

static void write_faces(const obj_writer *writer, const posed_mesh *mesh, const uint32_t *indices, uint32_t count) {
    for (const uint32_t *corners = indices; corners < indices + count; corners += 3) {
        bool reversed = posed_mesh_mirrors(mesh, corners);
        fprintf(writer->stream, "f %zu %zu %zu\n", writer->numbers[corners[0]],
                writer->numbers[corners[reversed ? 2 : 1]], writer->numbers[corners[reversed ? 1 : 2]]);
    }
}

static void write_instance(obj_writer *writer, const scene *subject, int instance) {
    posed_mesh mesh = posed_mesh_create(subject, instance);
    writer->numbers = NEW(size_t, mesh.data.vertex_count);
    /* The number keeps names distinct, and a backslash from ending the line, which would join it to the next. */
    print_line(writer->stream, "o %s.%d", scene_node_name(subject, mesh.instance.node), instance);
    for (int p = 0; p < mesh.data.part_count; p++) {
        skel_part part = mesh.data.parts[p];
        if (part.primitive != SKEL_PRIMITIVE_TRIANGLES) continue;
        write_vertices(writer, &mesh, mesh.data.indices + part.first_index, part.index_count);
        write_faces(writer, &mesh, mesh.data.indices + part.first_index, part.index_count);
    }
    free(writer->numbers);
    posed_mesh_free(&mesh);
}

static bool write_scene(FILE *stream, const void *contents) {
    const scene *subject = contents;
    obj_writer writer = {.stream = stream};
    fputs("# Posed by skel, in metres with Y up\n", stream);
    for (int i = 0; i < skel_asset_instance_count(subject->asset) && !ferror(stream); i++)
        write_instance(&writer, subject, i);
    return true;
}

bool obj_save(const char *path, const scene *subject) {
    return output_write(path, write_scene, subject);
}
