/* Says what becomes of each extension that a file uses. */
#include "gltf/read/reader.h"

static const struct known_extension {
    const char *name;
    bool is_played, is_written;
} known_extensions[] = {{LIGHTS_EXTENSION, true, true},        {TRANSFORM_EXTENSION, true, true},
                        {UNLIT_EXTENSION, true, true},         {STRENGTH_EXTENSION, true, true},
                        {TRANSMISSION_EXTENSION, true, true},  {GLOSSINESS_EXTENSION, true, true},
                        {VISIBILITY_EXTENSION, true, true},    {POINTER_EXTENSION, true, true},
                        {"KHR_mesh_quantization", true, true}, {DRACO_EXTENSION, true, false},
                        {MESHOPT_EXTENSION, true, false},      {NEWER_MESHOPT_EXTENSION, true, false},
                        {INSTANCING_EXTENSION, true, false},   {VARIANTS_EXTENSION, false, true},
                        {"MSFT_texture_dds", false, false},    {VRM0_EXTENSION, true, true},
                        {VRM1_EXTENSION, true, true},          {SPRINGS_EXTENSION, true, true},
                        {VRMA_EXTENSION, true, true},          {"VRMC_springBone_extended_collider", true, true},
                        {CONSTRAINT_EXTENSION, false, true}};

/* One with no name is unknown. */
static struct known_extension look_up(const gltf_reader *r, const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        if (strcmp(name, known_extensions[i].name) == 0) return known_extensions[i];
    for (size_t i = 0; i < COUNT_OF(image_extensions); i++)
        if (strcmp(name, image_extensions[i].name) == 0) return (struct known_extension){name, true, true};
    /* However much a file wants its clear coat or sheen, it has a plain material below. */
    const bool is_of_materials = strstr(name, "_materials_") || map_get(&r->made, &r->root, name);
    return (struct known_extension){is_of_materials ? name : NULL, false, is_of_materials};
}

void check_extensions(gltf_reader *r) {
    for (size_t i = 0; i < listed_count(r, "materials"); i++) {
        FOR_MEMBERS (each, member(listed_item(r, "materials", i), "extensions")) {
            if (is_carried_extension(each->key)) map_add(r->ld, &r->made, &r->root, each->key, each->key);
        }
    }

    for (size_t i = 0; i < listed_count(r, "extensionsRequired"); i++) {
        const char *name = as_string(listed_item(r, "extensionsRequired", i));
        if (name && !look_up(r, name).name)
            load_fail(r->ld, SKEL_ERROR_FORMAT, r->file,
                      "the file requires the extension %s, which libskel lacks; export it without", name);
        r->needs_newer_meshopt |= name && strcmp(name, NEWER_MESHOPT_EXTENSION) == 0;
    }
    for (size_t i = 0; i < listed_count(r, "extensionsUsed"); i++) {
        const char *name = as_string(listed_item(r, "extensionsUsed", i));
        if (!name) continue;
        const struct known_extension known = look_up(r, name);
        if (!r->ld->is_conversion && !known.is_played)
            load_warn(r->ld, SKEL_WARNING_SKIPPED, r->file, "the extension %s is ignored", name);
        if (!known.is_written && !r->clips_only) load_lose(r->ld, r->file, "these extensions", name);
    }
}
