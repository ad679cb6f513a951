#include "source.h"

#include "collada/collada.h"
#include "gltf/gltf.h"

#define FROM_ITS_PROGRAM                                                                                               \
    "export glTF 2.0 (.glb) from the program that made it, or import it into Blender and export that"
#define FROM_BLENDER "open it in Blender and choose File > Export > glTF 2.0"

/* What people often try to open. An OBJ file has no signature, but starts with a comment or one of its statements. */
static const struct other_format {
    const char *starts[8], *name, *advice;
} other_formats[] = {
    {{"Kaydara FBX", "; FBX", "FBXHeaderExtension"}, "an FBX file", FROM_ITS_PROGRAM},
    {{"BLENDER"}, "a .blend file", FROM_BLENDER},
    {{"\x1f\x8b", "\x28\xb5\x2f\xfd"}, "a compressed file", "unpack it; if it is a .blend file, " FROM_BLENDER},
    {{"#usda", "PXR-USDC"}, "a USD file", FROM_ITS_PROGRAM},
    {{"ply\n", "ply\r"}, "a PLY file", FROM_ITS_PROGRAM},
    {{"solid"}, "an STL file", FROM_ITS_PROGRAM},
    {{"\x89PNG", "\xff\xd8\xff"}, "an image", "name the model that uses it"},
    {{"version https://git-lfs"}, "a Git LFS pointer", "fetch the file itself with `git lfs pull`"},
    {{"#", "mtllib ", "usemtl ", "o ", "g ", "v "}, "an OBJ file", "OBJ holds no animation, so " FROM_ITS_PROGRAM}};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Its first 80 bytes may be anything, and are followed by the number of its triangles, which take 50 bytes each. */
static bool is_binary_stl(const input *from) {
    uint64_t count = 0;
    for (int i = 0; i < 4; i++) count |= (uint64_t)from->head[80 + i] << 8 * i;
    return count && from->size == 84 + 50 * count;
}

document *source_read(input *from, bool clips_only) {
    const char *head = load_string(from->ld, (const char *)from->head, from->head_size);
    if (starts_with(head, "glTF")) return gltf_read(from, clips_only, NULL);
    if (starts_with(head, BYTE_ORDER_MARK)) head += strlen(BYTE_ORDER_MARK);
    head += strspn(head, " \t\r\n");
    if (*head == '{') return gltf_read(from, clips_only, NULL);
    if (is_binary_stl(from)) head = "solid"; /* as the text form starts */

    for (const struct other_format *each = other_formats; each < other_formats + COUNT_OF(other_formats); each++)
        for (const char *const *start = each->starts; *start; start++)
            if (starts_with(head, *start))
                load_fail(from->ld, SKEL_ERROR_FORMAT, (place){from->path, 0},
                          "not a COLLADA file or glTF, but it looks like %s: %s", each->name, each->advice);
    return collada_read(from, clips_only);
}
