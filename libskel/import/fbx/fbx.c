/* Reads the file's settings, and then everything else in turn. */
#include "fbx/fbx.h"

#include "document/axes.h"
#include "fbx/animation.h"
#include "load/path.h"
#include "maths.h"

static const double old_ticks_per_second = 46186158000, new_ticks_per_second = 141120000;

enum { FIRST_HEADER_WITH_NEW_TICKS = 1004, OLD_TICKS = 127 };

static const char *text_or_null(const fbx_reader *r, const record *parent, const char *name) {
    const byte_range text = find_value(r->file, parent, name).bytes;
    return text.size ? string_of(r->file, text) : NULL;
}

static void read_credit(fbx_reader *r, const record *header) {
    const record *about = find_record(find_record(header, "SceneInfo"), "MetaData");
    const doc_credit credit = {.author = text_or_null(r, about, "Author"), .title = text_or_null(r, about, "Title")};
    if (credit.author || credit.title) LIST_ADD(r->ld, r->doc->credits, credit);
}

static void read_header(fbx_reader *r) {
    const record *header = find_record(r->file->records.items, "FBXHeaderExtension");
    const fbx_value ticks = find_value(r->file, find_record(header, "OtherFlags"), "TCDefinition");
    const bool has_new_ticks = find_value(r->file, header, "FBXHeaderVersion").integer >= FIRST_HEADER_WITH_NEW_TICKS &&
                               ticks.type == NUMBER_VALUE && ticks.integer != OLD_TICKS;
    r->ticks_per_second = has_new_ticks ? new_ticks_per_second : old_ticks_per_second;
    r->is_from_blender = starts_with(find_value(r->file, header, "Creator").bytes, "Blender");
    read_credit(r, header);
}

static void read_unit(fbx_reader *r, const object *settings) {
    r->meter =
        r->ld->options.unit > 0 ? r->ld->options.unit : number_property(r->graph, settings, "UnitScaleFactor", 1) / 100;
    if (r->ld->options.unit > 0 || (r->meter > 1e-15f && r->meter < 1e15f)) return;
    load_warn(r->ld, SKEL_WARNING_VALUE, object_place(r->graph, settings),
              "UnitScaleFactor is no length; the unit is a centimetre");
    r->meter = 0.01f;
}

/* The file names the axes that are to be X, Y and Z, and those are the rows of the matrix. */
static skel_matrix stated_axes(fbx_reader *r, const object *settings) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    skel_matrix axes = {0};
    for (int row = 0; row < 3; row++) {
        const uint64_t axis = (uint64_t)integer_property(r->graph, settings, names[row][0], row);
        if (axis < 3) axes.rows[row][axis] = integer_property(r->graph, settings, names[row][1], 1) < 0 ? -1.0f : 1.0f;
    }
    if (skel_matrix_determinant(&axes) != 0) return axes;
    load_warn(r->ld, SKEL_WARNING_VALUE, object_place(r->graph, settings),
              "GlobalSettings does not name three different axes; Y is up and Z is the front");
    return skel_matrix_identity();
}

/* The options choose up and front anew, but a left-handed file stays one. */
static void read_axes(fbx_reader *r, const object *settings) {
    const skel_matrix stated = r->axes = stated_axes(r, settings);
    skel_axis up = r->ld->options.up;
    if (up == SKEL_AXIS_DEFAULT && r->ld->options.facing == SKEL_AXIS_DEFAULT) return;
    for (int axis = 0; up == SKEL_AXIS_DEFAULT && axis < 3; axis++)
        if (stated.rows[1][axis] != 0)
            up = (skel_axis)((stated.rows[1][axis] > 0 ? SKEL_AXIS_X : SKEL_AXIS_MINUS_X) + axis);
    r->axes = axes_for_load(r->ld, r->file->path, up, up);
    if (skel_matrix_determinant(&stated) < 0) glm_vec3_negate(r->axes.rows[0]);
}

/* Names what a conversion will lack. */
static void report_unused(fbx_reader *r) {
    static const char *const unread[] = {"Constraint", "Character", "Cache", "Audio", "SelectionNode"};
    if (!r->ld->is_conversion || r->clips_only) return;
    FOR_RECORDS (each, find_record(r->file->records.items, "Objects")) {
        for (size_t i = 0; i < COUNT_OF(unread); i++)
            if (is_word(record_name(each), unread[i]))
                load_lose(r->ld, record_place(r->file, each), "the objects of these kinds", unread[i]);
    }
    FOR_LIST (const object, each, r->graph->objects) {
        const char *what = each->made                      ? NULL
                           : each->kind == OBJECT_MESH     ? "the meshes that the scene does not show"
                           : each->kind == OBJECT_MATERIAL ? "the materials that no mesh uses"
                           : each->kind == OBJECT_TEXTURE  ? "the textures that fit no map of a material"
                                                           : NULL;
        if (what) load_lose(r->ld, object_place(r->graph, each), what, object_name(r->graph, each));
    }
}

document *fbx_read(input *from, bool clips_only) {
    load *ld = from->ld;
    object_graph graph = {0};
    file_read(&graph.file, from);
    read_objects(&graph);
    load_progress(ld, 1, 4);

    fbx_reader r = {.ld = ld,
                    .graph = &graph,
                    .file = &graph.file,
                    .doc = NEW(ld, document, 1),
                    .clips_only = clips_only,
                    .around = links_around(ld, from->path),
                    .triangulator = triangulator_create(ld)};
    r.doc->path = from->path;
    r.around.archive = archive_of(from);
    /* The FBX SDK unpacks the images of "hero.fbx" into "hero.fbm", and people ship that folder. */
    r.around.own_image_folder = load_format(ld, "%s.fbm/", path_stem(ld, from->path));
    const record *stored = find_record(graph.file.records.items, "GlobalSettings");
    const object settings = {
        .name = range_of("GlobalSettings"), .record = stored, .properties = find_record(stored, "Properties70")};
    read_header(&r);
    read_unit(&r, &settings);
    read_axes(&r, &settings);
    list_embedded_images(&r);
    read_stacks(&r);
    read_models(&r);
    report_unused(&r);
    LIST_RELEASE(ld, graph.objects);
    file_release(&graph.file);
    document_complete_meshes(ld, r.doc);
    return r.doc;
}
