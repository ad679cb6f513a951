#include "source.h"

#include "bvh/bvh.h"
#include "collada/collada.h"
#include "fbx/fbx.h"
#include "gltf/gltf.h"
#include "load/text.h"
#include "zipped.h"

static document *read_gltf(input *from, bool clips_only) {
    return gltf_read(from, clips_only, NULL);
}

/* The readers, each with the ways in which its files start. */
static const struct format {
    const char *starts[8];
    document *(*read)(input *from, bool clips_only);
} formats[] = {
    {{"<?xml", "<COLLADA"}, collada_read},
    {{"glTF", "{"}, read_gltf},
    {{FBX_SIGNATURE, ";", "FBXHeaderExtension"}, fbx_read},
    {{"HIERARCHY", "Hierarchy", "hierarchy"}, bvh_read},
};

#define NO_KNOWN_FORMAT "not a glTF, FBX, BVH, COLLADA or .skel file"
#define FROM_ITS_PROGRAM                                                                                               \
    "export glTF 2.0 (.glb) from the program that made it, or import it into Blender and export that"
#define FROM_BLENDER "open it in Blender and choose File > Export > glTF 2.0"

/* What people often try to open. An OBJ file has no signature, but starts with a comment or one of its statements. */
static const struct other_format {
    const char *starts[8], *name, *advice;
} other_formats[] = {
    {{"BLENDER"}, "a .blend file", FROM_BLENDER},
    {{"\x1f\x8b", "\x28\xb5\x2f\xfd"}, "a compressed file", "unpack it; if it is a .blend file, " FROM_BLENDER},
    {{"#usda", "PXR-USDC"}, "a USD file", FROM_ITS_PROGRAM},
    {{"ply\n", "ply\r"}, "a PLY file", FROM_ITS_PROGRAM},
    {{"solid"}, "an STL file", FROM_ITS_PROGRAM},
    {{"\x89PNG", "\xff\xd8\xff"}, "an image", "name the model that uses it"},
    {{"<!DOCTYPE html", "<!doctype html", "<!DOCTYPE HTML", "<html", "<HTML"},
     "a web page",
     "download the file itself, and not the page that shows it"},
    {{"version https://git-lfs"}, "a Git LFS pointer", "fetch the file itself with `git lfs pull`"},
    {{"#", "mtllib ", "usemtl ", "o ", "g ", "v "}, "an OBJ file", "OBJ holds no animation, so " FROM_ITS_PROGRAM}};

/* `starts` ends in NULL. */
static bool starts_with_any(byte_range head, const char *const *starts) {
    while (*starts && !starts_with(head, *starts)) starts++;
    return *starts != NULL;
}

/* Its first 80 bytes may be anything, and are followed by the number of its triangles, which take 50 bytes each. */
static bool is_binary_stl(const input *from) {
    const uint64_t count = unsigned_at(from->head + 80, 4);
    return count && from->size == 84 + 50 * count;
}

static void refuse_other_formats(const input *from, byte_range head) {
    if (is_binary_stl(from)) head = (byte_range){(const unsigned char *)"solid", 5}; /* as the text form starts */
    for (const struct other_format *each = other_formats; each < other_formats + COUNT_OF(other_formats); each++)
        if (starts_with_any(head, each->starts))
            load_fail(from->ld, SKEL_ERROR_FORMAT, (place){from->path, 0}, NO_KNOWN_FORMAT ", but it looks like %s: %s",
                      each->name, each->advice);
}

/* The start of the file as ASCII, without a byte order mark or space before it. It lies in `room`. */
static byte_range head_of(const input *from, unsigned char *room) {
    byte_range head = {room, 0};
    for (size_t i = is_utf16(from) ? 2 : 0; i < from->head_size; i++)
        if (from->head[i] || !is_utf16(from)) room[head.size++] = from->head[i];
    head = without_mark(head);
    for (; head.size && *head.bytes && strchr(" \t\r\n", *head.bytes); head.size--) head.bytes++;
    return head;
}

/* XML comes in any encoding, and after any amount of space. EBCDIC has other bytes for "<?". */
static bool may_be_xml(const input *from, byte_range head) {
    return !head.size || starts_with(head, "<") || memchr(from->head, '<', from->head_size < 8 ? from->head_size : 8) ||
           starts_with(head, "\x4c\x6f\xa7");
}

document *source_read(input *from, bool clips_only) {
    if (is_archive(from)) from = zipped_model(from);
    if (is_archive(from)) return collada_read(from, clips_only);
    const byte_range head = head_of(from, (unsigned char[sizeof from->head]){0});
    for (const struct format *each = formats; each < formats + COUNT_OF(formats); each++)
        if (starts_with_any(head, each->starts)) return each->read(from, clips_only);
    refuse_other_formats(from, head);
    if (may_be_xml(from, head)) return collada_read(from, clips_only);
    load_fail(from->ld, SKEL_ERROR_FORMAT, (place){from->path, 0}, NO_KNOWN_FORMAT ", or its start is damaged");
}
