#include "support/loaded.h"

#include "support/recording.h"

static skel_asset *asset;
static posed current;
static text warnings;

/* Reads `whole`, or else the file at `path`. */
static skel_error import(const char *path, text *whole, const skel_import_options *options) {
    if (asset) posed_free(&current);
    skel_asset_free(asset);
    text_free(&warnings);
    skel_error error;
    asset = import_model(path, whole, options, &warnings, &error);
    if (whole) text_free(whole);
    if (asset) current = posed_create(asset);
    return error;
}

static posed *accept(skel_error error) {
    if (!asset) fail_msg("%s", error.message);
    if (skel_asset_instance_count(asset)) posed_skin(&current, 0);
    return &current;
}

static skel_error refuse(skel_error error) {
    assert_null(asset);
    return error;
}

posed *load_dae(dae *file, const skel_import_options *options) {
    text whole = dae_finish(file);
    return load_text(&whole, options);
}

posed *load_text(text *whole, const skel_import_options *options) {
    return accept(import("test.dae", whole, options));
}

posed *load_path(const char *path, const skel_import_options *options) {
    return accept(import(path, NULL, options));
}

skel_error refuse_text(text *whole, const skel_import_options *options) {
    return refuse(import("test.dae", whole, options));
}

skel_error refuse_path(const char *path, const skel_import_options *options) {
    return refuse(import(path, NULL, options));
}

const char *last_warnings(void) {
    return text_chars(&warnings);
}

void play(posed *now, int clip, double time) {
    posed_play(now, clip, time);
    if (skel_asset_instance_count(now->asset)) posed_skin(now, 0);
}

int find_vertex(const posed *now, double x, double y, double z, const char *file, int line) {
    for (int i = 0; i < now->mesh.vertex_count; i++)
        if (hypot(hypot(now->positions[i][0] - x, now->positions[i][1] - y), now->positions[i][2] - z) < 1e-3) return i;
    print_error("there is no vertex at (%g, %g, %g), only at\n", x, y, z);
    for (int i = 0; i < now->mesh.vertex_count && i < 12; i++)
        print_error("  (%g, %g, %g)\n", now->positions[i][0], now->positions[i][1], now->positions[i][2]);
    _fail(file, line);
    return 0;
}

point point_of(const posed *now, const char *node, float x, float y, float z) {
    const skel_matrix model_from_node = posed_node(now, node);
    point result = {{x, y, z}};
    skel_matrix_apply(&model_from_node, result.xyz, result.xyz);
    return result;
}

static int track_index(const posed *now, const char *name) {
    const int track = skel_skeleton_find_track(now->skeleton, name);
    if (track == SKEL_NONE) fail_msg("there is no track \"%s\"", name);
    return track;
}

skel_track track_named(const posed *now, const char *name) {
    return skel_skeleton_track(now->skeleton, track_index(now, name));
}

float track_value(const posed *now, const char *name) {
    return skel_pose_tracks(now->pose)[track_index(now, name)];
}

int text_replace(text *in, const char *old, const char *with) {
    const char *found = strstr(in->chars, old);
    if (!found) {
        fail_msg("the file has no \"%s\"", old);
        return 0;
    }
    int line = 1;
    for (const char *c = in->chars; c < found; c++) line += *c == '\n';
    text edited = {0};
    text_add(&edited, "%.*s%s%s", (int)(found - in->chars), in->chars, with, found + strlen(old));
    text_free(in);
    *in = edited;
    return line;
}

void text_add_bytes(text *to, const void *bytes, size_t size) {
    text_add(to, "%*s", (int)size, "");
    memcpy(to->chars + to->length - size, bytes, size);
}

text sample_file(void) {
    dae file = {0};
    text_add(&file.asset, "<unit meter='0.5'/><up_axis>Z_UP</up_axis>");
    text_add(
        &file.libraries,
        "<library_images><image id='picture'><data>c0ffee</data></image></library_images>\n"
        "<library_effects><effect id='effect'><profile_COMMON><technique><phong>\n"
        "<diffuse><color sid='tint'>1 0.5 0.25 1</color></diffuse></phong>\n"
        "<extra><technique><bump><texture texture='picture'/></bump></technique></extra>\n"
        "</technique></profile_COMMON></effect></library_effects>\n"
        "<library_materials><material id='surface'><instance_effect url='#effect'/></material></library_materials>\n"
        "<library_lights><light id='lamp'><technique_common><point><color>1 1 1</color></point>"
        "</technique_common></light></library_lights>\n"
        "<library_cameras><camera id='lens'><optics><technique_common><perspective><yfov>40</yfov></perspective>"
        "</technique_common></optics></camera></library_cameras>\n"
        "<library_nodes><node id='prop'><instance_geometry url='#panel'/></node></library_nodes>\n");
    dae_triangles(&file, "body", "0 0 0 2 0 0 0 0 2", NULL);
    dae_triangles(&file, "smile", "0 0 0 4 0 0 0 0 2", NULL);
    text_add(&file.geometries, "<geometry id='panel'><mesh>");
    dae_floats(&file.geometries, "corners", 3, "0 0 0 3 0 0 3 3 0 1 1 0 0 3 0");
    text_add(&file.geometries, "<vertices id='points'><input semantic='POSITION' source='#corners'/>"
                               "<input semantic='TEXCOORD' source='#corners'/></vertices>\n"
                               "<polylist count='1' material='surface'>"
                               "<input semantic='VERTEX' source='#points' offset='0'/>"
                               "<vcount>5</vcount><p>0 1 2 3 4</p></polylist></mesh></geometry>\n");
    dae_add_morph(&file, (dae_morph){.id = "face", .geometry = "body", .targets = "smile", .weights = "0"});
    dae_add_skin(&file, (dae_skin){"skin", "face", "hip knee", .bind_shape = "1 0 0 0 0 1 0 0 0 0 1 0.0 0 0 0 1",
                                   .weights = "1 0.5", .vcount = "1 2 1", .v = "0 0 0 1 1 1 1 0"});
    text_add(&file.nodes, "<node id='hip' type='JOINT'><translate sid='t'>0 0 1</translate>\n"
                          "<node id='knee' type='JOINT'><rotate sid='r'>1 0 0 0</rotate><instance_node url='#prop'/>"
                          "</node></node>\n"
                          "<node id='hero'><instance_controller url='#skin'><skeleton>#hip</skeleton>"
                          "</instance_controller><instance_light url='#lamp'/><instance_camera url='#lens'/></node>\n");
    dae_add_channel(&file, (dae_channel){"hip/t.X", "0 2", "0 8", .sampler_attributes = NULL});
    dae_add_channel(&file, (dae_channel){"knee/r.ANGLE", "0 1", "0 90", "BEZIER BEZIER", "-0.3 0 0.7 90",
                                         "0.3 0 1.3 90", "post_behavior='OSCILLATE'"});
    dae_add_channel(&file, (dae_channel){"face-weights(0)", "0 2", "0 1", .interpolations = "STEP STEP"});
    dae_add_channel(&file, (dae_channel){"effect/tint.R", "0 2", "1 0", .sampler_attributes = NULL});
    return dae_finish(&file);
}

void assert_clips(const posed *now, const char *expected) {
    text names = {0};
    for (int i = 0; i < skel_asset_clip_count(now->asset); i++)
        text_add(&names, "%s%s", i ? " " : "", skel_clip_name(skel_asset_clip(now->asset, i)));
    assert_string_equal(text_chars(&names), expected);
    text_free(&names);
}
