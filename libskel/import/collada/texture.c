/* Follows a <texture> to its sampler and its image. */
#include "collada/reader.h"

#include "load/numbers.h"
#include "load/path.h"
#include "maths.h"

const element *find_parameter(reader *r, const effect_scope *scope, const char *name) {
    if (!name) return NULL;
    FOR_CHILDREN (each, scope->instance, "setparam") {
        const char *ref = attribute_of(each, "ref"), *last_step = ref ? strrchr(ref, '/') : NULL;
        if (ref && same_text(last_step ? last_step + 1 : ref, name)) return each;
    }
    for (const element *level = scope->technique; level && level->parent->parent; level = level->parent) {
        FOR_CHILDREN (each, level, "newparam") {
            if (attribute_of(each, "sid") && same_text(attribute_of(each, "sid"), name)) return each;
            load_tick(r->ld, 5);
        }
        if (is_tag(level, "effect")) break;
    }
    return NULL;
}

/* ---- Images ---- */

static skel_image embedded_image(reader *r, const element *of, const element *hex) {
    unsigned char *bytes = NEW(r->ld, unsigned char, hex->count / 2 + 1);
    size_t digits = 0;
    for (const char *c = text_of(hex); *c; c++) {
        if (is_space(*c)) continue;
        if (hex_digit(*c) < 0) {
            digits = 0;
            break;
        }
        bytes[digits / 2] = (unsigned char)(bytes[digits / 2] << 4 | hex_digit(*c));
        digits++;
    }
    if (digits && digits % 2 == 0) return (skel_image){name_of(of), NULL, bytes, digits / 2};
    load_warn(r->ld, SKEL_WARNING_IMAGE, place_of(hex), "<%s> of <image> \"%s\" is not hexadecimal bytes", hex->tag,
              name_of(of));
    return (skel_image){.name = name_of(of)};
}

/* Several <image> elements often name one file, which is then one image. */
static int32_t image_of(reader *r, const element *of) {
    const element *from = child(of, "init_from"), *hex = child(of, "data") ? child(of, "data") : child(from, "hex");
    const char *uri = hex ? NULL : text_of(child(from, "ref") ? child(from, "ref") : from);
    const void *scope = hex ? (const void *)of : of->file;
    const int32_t index = map_add_index(r->ld, &r->images, scope, uri, (int32_t)r->doc->images.count);
    if (index < (int32_t)r->doc->images.count) return index;

    const skel_image image = hex ? embedded_image(r, of, hex) : links_find_image(&r->around, of->file->link, uri);
    if (!hex && !image.path && !image.bytes)
        load_warn(r->ld, SKEL_WARNING_IMAGE, place_of(of),
                  "<image> \"%s\" was not found beside the model or in an image folder, so the plain material shows",
                  uri_decode(r->ld, uri, strlen(uri)));
    LIST_ADD(r->ld, r->doc->images, image);
    return index;
}

/* Goes from a sampler through a surface (1.4), or straight (1.5). The FBX exporter names the image itself. */
static const element *find_image(reader *r, const effect_scope *scope, const element *texture, const element *sampler) {
    const char *name = attribute_of(texture, "texture");
    const element *parameter = find_parameter(r, scope, name);
    const element *instance =
        child(parameter, "sampler_image") ? child(parameter, "sampler_image") : child(sampler, "instance_image");
    if (instance) return find_url(r, instance, attribute_of(instance, "url"), "image");
    if (sampler) parameter = find_parameter(r, scope, name = text_of(child(sampler, "source")));
    const element *from = child(child(parameter, "surface"), "init_from");
    return from ? find_url(r, from, text_of(from), "image") : find_url(r, texture, name, "image");
}

/* ---- Sampling ---- */

static skel_wrap wrap_of(const element *setting) {
    static const char *const words[] = {"WRAP", "MIRROR", "CLAMP", "BORDER", "NONE", "MIRROR_ONCE", NULL};
    static const skel_wrap wraps[] = {SKEL_WRAP_REPEAT, SKEL_WRAP_MIRROR, SKEL_WRAP_CLAMP,
                                      SKEL_WRAP_BORDER, SKEL_WRAP_BORDER, SKEL_WRAP_MIRROR};
    return wraps[word_index(text_of(setting), words, 0)];
}

/* In 1.4, NONE is the default and asks for nothing. Of "LINEAR_MIPMAP_NEAREST", this reads the first word. */
static skel_filter filter_of(const char *text) {
    return text[0] == 'L'                ? SKEL_FILTER_LINEAR
           : text[0] == 'A'              ? SKEL_FILTER_ANISOTROPIC
           : strncmp(text, "NE", 2) == 0 ? SKEL_FILTER_NEAREST
                                         : SKEL_FILTER_DEFAULT;
}

static void read_sampling(reader *r, const element *sampler, skel_map *out) {
    const char *min = text_of(child(sampler, "minfilter")), *mip = text_of(child(sampler, "mipfilter"));
    const char *mipmap = strstr(min, "_MIPMAP_");
    out->wrap[0] = wrap_of(child(sampler, "wrap_s"));
    out->wrap[1] = wrap_of(child(sampler, "wrap_t"));
    out->min_filter = filter_of(min);
    out->mag_filter = filter_of(text_of(child(sampler, "magfilter")));
    out->mip_filter = filter_of(mipmap ? mipmap + strlen("_MIPMAP_") : mip);
    if (!mipmap && same_text(mip, "NONE") && child(sampler, "instance_image")) out->mip_filter = SKEL_FILTER_NONE;

    size_t count;
    const float *border = floats_of(r->ld, child(sampler, "border_color"), &count);
    for (size_t i = 0; i < count && i < 4; i++) out->border[i] = isnan(border[i]) ? 0 : border[i];
}

/* Maya's placement of a texture: (s, t) turns about the middle of the image, and is then repeated and offset. */
static void read_placement(load *ld, const element *texture, skel_map *out) {
    static const char *const tags[2][4] = {{"repeatU", "offsetU", "wrapU", "mirrorU"},
                                           {"repeatV", "offsetV", "wrapV", "mirrorV"}};
    const float angle = glm_rad(float_or(text_of(extra(texture, "rotateUV")), 0)), cosine = cosf(angle),
                sine = sinf(angle);
    /* s and t in terms of u and v, where t = 1 - v. */
    const vec3 turned[2] = {{cosine, sine, (1 - cosine - sine) / 2}, {sine, -cosine, (1 + cosine - sine) / 2}};
    vec3 rows[2];
    for (int axis = 0; axis < 2; axis++) {
        float *row = rows[axis];
        glm_vec3_scale(in(turned[axis]), float_or(text_of(extra(texture, tags[axis][0])), 1), row);
        row[2] += float_or(text_of(extra(texture, tags[axis][1])), 0);
        if (!flag_or(extra(texture, tags[axis][2]), true)) out->wrap[axis] = SKEL_WRAP_CLAMP;
        if (flag_or(extra(texture, tags[axis][3]), false)) out->wrap[axis] = SKEL_WRAP_MIRROR;
    }
    glm_vec3_sub((vec3){0, 0, 1}, rows[1], rows[1]);
    if (glm_vec3_isvalid(rows[0]) && glm_vec3_isvalid(rows[1]))
        memcpy(out->uv_transform, rows, sizeof rows);
    else
        load_warn(ld, SKEL_WARNING_VALUE, place_of(texture),
                  "<texture> is placed too far for a float; it is left as is");
}

void read_texture(reader *r, const effect_scope *scope, const element *texture, skel_map *out) {
    if (r->clips_only) return;
    const char *name = attribute_of(texture, "texture");
    const element *sampler = child(find_parameter(r, scope, name), "sampler2D");
    if (!sampler) sampler = child(find_parameter(r, &(effect_scope){NULL, scope->technique}, name), "sampler2D");
    const element *image = find_image(r, scope, texture, sampler);
    if (!is_tag(image, "image")) {
        load_warn(r->ld, SKEL_WARNING_IMAGE, place_of(texture), "<texture> \"%s\" leads to no <image>",
                  name ? name : "");
        return;
    }
    out->image = image_of(r, image);
    read_sampling(r, sampler, out);
    read_placement(r->ld, texture, out);
}
