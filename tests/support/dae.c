#include "support/dae.h"

#include "support/recording.h"

#include <stdio.h>

void text_add(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (to->length + length >= to->capacity) {
        char *grown = realloc(to->chars, to->capacity = 2 * (to->length + length) + 64);
        if (!grown) abort();
        to->chars = grown;
    }
    va_start(arguments, format);
    vsnprintf(to->chars + to->length, length + 1, format, arguments);
    va_end(arguments);
    to->length += length;
}

const char *text_chars(const text *of) {
    return of->chars ? of->chars : "";
}

void text_free(text *of) {
    free(of->chars);
    *of = (text){0};
}

static int count_words(const char *words) {
    int count = 0;
    for (const char *c = words; *c; c++) count += *c > ' ' && c[1] <= ' ';
    return count;
}

static void add_source(text *to, const char *id, const char *kind, int stride, const char *words) {
    const int count = count_words(words);
    text_add(to, "<source id='%s'><%s_array id='%s-array' count='%d'>%s</%s_array>\n", id, kind, id, count, words,
             kind);
    text_add(to, "<technique_common><accessor source='#%s-array' count='%d' stride='%d'>", id, count / stride, stride);
    for (int i = 0; i < stride; i++) text_add(to, "<param name='P%d' type='%s'/>", i, kind);
    text_add(to, "</accessor></technique_common></source>\n");
}

void dae_floats(text *to, const char *id, int stride, const char *numbers) {
    add_source(to, id, "float", stride, numbers);
}

void dae_names(text *to, const char *id, const char *names) {
    add_source(to, id, "Name", 1, names);
}

/* Adds the source "OWNER-SEMANTIC", of names if `stride` is 0, and an <input> for it. Does nothing without `words`. */
static void add_input(text *sources, text *inputs, const char *owner, const char *semantic, int stride,
                      const char *words) {
    if (!words) return;
    text id = {0};
    text_add(&id, "%s-%s", owner, semantic);
    add_source(sources, id.chars, stride ? "float" : "Name", stride ? stride : 1, words);
    text_add(inputs, "<input semantic='%s' source='#%s'/>", semantic, id.chars);
    text_free(&id);
}

void dae_triangles(dae *file, const char *id, const char *positions, const char *normals) {
    text *to = &file->geometries, inputs = {0};
    text_add(to, "<geometry id='%s'><mesh>\n", id);
    add_input(to, &inputs, id, "POSITION", 3, positions);
    add_input(to, &inputs, id, "NORMAL", 3, normals);
    const int corners = count_words(positions) / 9 * 3;
    text_add(to, "<vertices id='%s-vertices'>%s</vertices>\n", id, text_chars(&inputs));
    text_add(to,
             "<triangles count='%d' material='surface'><input semantic='VERTEX' source='#%s-vertices' offset='0'/><p>",
             corners / 3, id);
    for (int i = 0; i < corners; i++) text_add(to, "%d ", i);
    text_add(to, "</p></triangles></mesh></geometry>\n");
    text_free(&inputs);
}

void dae_add_skin(dae *file, dae_skin skin) {
    text *to = &file->controllers, inputs = {0}, unused = {0}, identities = {0};
    for (int i = count_words(skin.joints); i > 0; i--) text_add(&identities, "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 ");
    text_add(to, "<controller id='%s'><skin source='#%s'>\n", skin.id, skin.geometry);
    if (skin.bind_shape) text_add(to, "<bind_shape_matrix>%s</bind_shape_matrix>\n", skin.bind_shape);
    add_input(to, &inputs, skin.id, "JOINT", 0, skin.joints);
    add_input(to, &inputs, skin.id, "INV_BIND_MATRIX", 16,
              skin.inverse_binds ? skin.inverse_binds : text_chars(&identities));
    add_input(to, &unused, skin.id, "WEIGHT", 1, skin.weights);
    text_add(to, "<joints>%s</joints>\n<vertex_weights count='%d'>", text_chars(&inputs), count_words(skin.vcount));
    text_add(to,
             "<input semantic='JOINT' source='#%s-JOINT' offset='0'/><input semantic='WEIGHT' source='#%s-WEIGHT' "
             "offset='1'/>\n",
             skin.id, skin.id);
    text_add(to, "<vcount>%s</vcount>\n<v>%s</v></vertex_weights></skin></controller>\n", skin.vcount, skin.v);
    text_free(&inputs);
    text_free(&unused);
    text_free(&identities);
}

void dae_add_morph(dae *file, dae_morph morph) {
    text *to = &file->controllers, targets = {0}, weights = {0};
    text_add(&targets, "%s-targets", morph.id);
    text_add(&weights, "%s-weights", morph.id);
    text_add(to, "<controller id='%s'><morph source='#%s'", morph.id, morph.geometry);
    if (morph.method) text_add(to, " method='%s'", morph.method);
    text_add(to, ">");
    dae_names(to, targets.chars, morph.targets);
    dae_floats(to, weights.chars, 1, morph.weights);
    text_add(to,
             "<targets><input semantic='MORPH_TARGET' source='#%s'/><input semantic='MORPH_WEIGHT' source='#%s'/>"
             "</targets></morph></controller>\n",
             targets.chars, weights.chars);
    text_free(&targets);
    text_free(&weights);
}

static int stride_of(const char *numbers, int key_count) {
    return numbers && key_count && count_words(numbers) > key_count ? count_words(numbers) / key_count : 1;
}

void dae_add_channel(dae *file, dae_channel channel) {
    text *to = &file->animations, inputs = {0};
    char id[32];
    snprintf(id, sizeof id, "animation%d", file->channel_count++);
    const int keys = count_words(channel.times);
    text_add(to, "<animation id='%s'>\n", id);
    add_input(to, &inputs, id, "INPUT", 1, channel.times);
    add_input(to, &inputs, id, "OUTPUT", stride_of(channel.values, keys), channel.values);
    add_input(to, &inputs, id, "INTERPOLATION", 0, channel.interpolations);
    add_input(to, &inputs, id, "IN_TANGENT", stride_of(channel.in_tangents, keys), channel.in_tangents);
    add_input(to, &inputs, id, "OUT_TANGENT", stride_of(channel.out_tangents, keys), channel.out_tangents);
    text_add(to, "<sampler id='%s-sampler' %s>%s</sampler>\n", id,
             channel.sampler_attributes ? channel.sampler_attributes : "", text_chars(&inputs));
    text_add(to, "<channel source='#%s-sampler' target='%s'/></animation>\n", id, channel.target);
    text_free(&inputs);
}

static void add_section(text *to, const char *start, text *inside, const char *end) {
    text_add(to, "%s\n%s%s\n", start, text_chars(inside), end);
    text_free(inside);
}

text dae_finish(dae *file) {
    text whole = {0};
    text_add(&whole, "<?xml version='1.0' encoding='utf-8'?>\n<COLLADA "
                     "xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>\n");
    add_section(&whole, "<asset>", &file->asset, "</asset>");
    add_section(&whole, "", &file->libraries, "");
    add_section(&whole, "<library_geometries>", &file->geometries, "</library_geometries>");
    add_section(&whole, "<library_controllers>", &file->controllers, "</library_controllers>");
    add_section(&whole, "<library_animations>", &file->animations, "</library_animations>");
    add_section(&whole, "<library_animation_clips>", &file->clips, "</library_animation_clips>");
    add_section(&whole, "<library_visual_scenes><visual_scene id='scene'>", &file->nodes,
                "</visual_scene></library_visual_scenes>");
    text_add(&whole, "<scene><instance_visual_scene url='#scene'/></scene></COLLADA>\n");
    *file = (dae){0};
    return whole;
}

void collect_warning(void *warnings, const skel_warning *warning) {
    text_add(warnings, "%s:%d: %s\n", warning->file, warning->line, warning->message);
}

static skel_asset *try_import(dae *file, const skel_import_options *options, skel_error *error) {
    text whole = dae_finish(file);
    skel_asset *asset = import_model("test.dae", &whole, options, NULL, error);
    text_free(&whole);
    return asset;
}

skel_asset *dae_import(dae *file, const skel_import_options *options) {
    skel_error error;
    skel_asset *asset = try_import(file, options, &error);
    if (!asset) fail_msg("%s", error.message);
    return asset;
}

skel_error dae_refusal(dae *file, const skel_import_options *options) {
    skel_error error;
    assert_null(try_import(file, options, &error));
    return error;
}
