#include "support/fbx.h"

static const double ticks_per_second = 46186158000;

fbx_form current_form;

bool next_form(int *position) {
    static const fbx_form forms[] = {{0}, {7400, false, false}, {7500, true, false}, {7400, true, true}};
    if (*position == (int)COUNT(forms)) return false;
    current_form = forms[(*position)++];
    return true;
}

void fbx_connect(fbx *file, int source, int target, const char *property) {
    if (property)
        text_add(&file->connections, "C: \"OP\",%d,%d, \"%s\"\n", source, target, property);
    else
        text_add(&file->connections, "C: \"OO\",%d,%d\n", source, target);
}

int fbx_object(fbx *file, const char *record, const char *name, const char *subclass, int target,
               const char *properties, const char *body) {
    text_add(&file->objects, "%s: %d, \"%s::%s\", \"%s\" {\nProperties70: {\n%s}\n%s}\n", record, ++file->last_id,
             record, name, subclass, properties, body);
    if (target) fbx_connect(file, file->last_id, target, NULL);
    return file->last_id;
}

const char *fbx_array(const char *name, const char *numbers) {
    static text recent[8];
    static size_t calls;
    text *made = &recent[calls++ % COUNT(recent)];
    size_t count = *numbers != '\0';
    for (const char *c = numbers; *c; c++) count += *c == ',';
    text_free(made);
    text_add(made, "%s: *%zu {\na: %s\n}\n", name, count, numbers);
    return made->chars;
}

int fbx_mesh(fbx *file, int node, const char *points, const char *polygons, const char *body) {
    text whole = {0};
    text_add(&whole, "%s%s%s", body, fbx_array("Vertices", points), fbx_array("PolygonVertexIndex", polygons));
    const int id = fbx_object(file, "Geometry", "", "Mesh", node, "", whole.chars);
    text_free(&whole);
    return id;
}

void fbx_stack(fbx *file, const char *name, double start, double end) {
    text span = {0};
    text_add(&span, PROPERTY("LocalStart", "%.0f") PROPERTY("LocalStop", "%.0f"), start * ticks_per_second,
             end * ticks_per_second);
    file->stack = fbx_object(file, "AnimationStack", name, "", 0, span.chars, "");
    text_free(&span);
    fbx_layer(file, "");
}

void fbx_layer(fbx *file, const char *properties) {
    file->layer = fbx_object(file, "AnimationLayer", "", "", file->stack, properties, "");
}

void fbx_curve(fbx *file, int curve_node, char axis, fbx_keys keys) {
    text ticks = {0}, body = {0};
    int count = 0;
    for (char *next = (char *)keys.seconds; *next; next += *next == ',')
        text_add(&ticks, "%s%.0f", count++ ? "," : "", strtod(next, &next) * ticks_per_second);
    int32_t bits[3];
    memcpy(bits, keys.numbers, sizeof bits);
    if (keys.weights[0]) bits[2] = keys.weights[0] | keys.weights[1] << 16;
    text_add(&body, "%s%s%s", keys.body ? keys.body : "", fbx_array("KeyTime", text_chars(&ticks)),
             fbx_array("KeyValueFloat", keys.values));
    text_add(&body, "KeyAttrFlags: *1 {a: %u} KeyAttrDataFloat: *4 {a: %d,%d,%d,0} KeyAttrRefCount: *1 {a: %d}\n",
             keys.flags ? keys.flags : KEYS_LINEAR, bits[0], bits[1], bits[2], count);
    fbx_connect(file, fbx_object(file, "AnimationCurve", "", "", 0, "", body.chars), curve_node,
                (char[]){'d', '|', axis, 0});
    text_free(&ticks);
    text_free(&body);
}

int fbx_animate(fbx *file, int object, const char *property, char axis, fbx_keys keys) {
    const int node = fbx_object(file, "AnimationCurveNode", "", "", file->layer, "", "");
    fbx_connect(file, node, object, property);
    fbx_curve(file, node, axis, keys);
    return node;
}

text fbx_finish(fbx *file) {
    text whole = {0};
    text_add(&whole, "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n%s}\n",
             text_chars(&file->header));
    text_add(&whole, "GlobalSettings: {\nProperties70: {\n%s" PROPERTY("UnitScaleFactor", "100") "}\n}\n",
             text_chars(&file->settings));
    const char *const names[] = {"Definitions", "Objects", "Connections", "Takes"};
    text *const sections[] = {&file->definitions, &file->objects, &file->connections, &file->takes};
    for (size_t i = 0; i < COUNT(names); i++) {
        text_add(&whole, "%s: {\n%s}\n", names[i], text_chars(sections[i]));
        text_free(sections[i]);
    }
    text_free(&file->header);
    text_free(&file->settings);
    *file = (fbx){0};
    return whole;
}

text fbx_in_form(text *ascii, fbx_form form) {
    if (!form.version) return *ascii;
    size_t size;
    uint8_t *bytes = fbx_to_binary(ascii->chars, ascii->length, form, &size);
    text_free(ascii);
    return (text){(char *)bytes, size, size};
}

posed *load_fbx(fbx *file, const skel_import_options *options) {
    text whole = fbx_finish(file);
    whole = fbx_in_form(&whole, current_form);
    return load_text(&whole, options);
}

skel_error refuse_fbx(fbx *file) {
    text whole = fbx_finish(file);
    whole = fbx_in_form(&whole, current_form);
    return refuse_text(&whole, NULL);
}
