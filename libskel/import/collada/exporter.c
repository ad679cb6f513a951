/* What particular exporters mean by what they write. Every workaround that goes by a program's name is here. */
#include "collada/reader.h"

#include <stdlib.h>

/* The version that follows `name`, as major * 1000 + minor, or 0. */
static long version_after(const char *tool, const char *name) {
    const char *found = strstr(tool, name);
    if (!found) return 0;
    char *end;
    const long major = strtol(found + strlen(name), &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return major > 0 && major < 10000 && minor >= 0 && minor < 1000 ? major * 1000 + minor : 0;
}

quirks quirks_of(reader *r, const xml_file *file) {
    const quirks *known = map_get(&r->quirks, file, NULL);
    if (known) return *known;
    quirks found = {0};
    FOR_CHILDREN (contributor, child(file->root, "asset"), "contributor") {
        const char *tool = text_of(child(contributor, "authoring_tool"));
        /* Blender's own exporter is "Blender 3.4.1 ...". Add-ons only mention Blender further on, or as "Blender
         * v:248". */
        const long blender = strncmp(tool, "Blender ", 8) == 0 ? version_after(tool, "Blender ") : 0;
        const long sketchup = version_after(tool, "Google SketchUp ");

        /* From 2.80 on, Blender's bind shape matrix leaves out the placement of the mesh's node. */
        found.binds_relative_to_node |= blender >= 2080;
        /* Blender's falloff angle is its spot size, from edge to edge. */
        found.writes_whole_cone |= blender > 0;
        /* These write how transparent a surface is, where the default mode asks how opaque. */
        found.inverts_transparency |= (sketchup > 0 && sketchup < 7001) || strstr(tool, "Illusoft") ||
                                      strstr(tool, "MicroStation") || strstr(tool, "FBX COLLADA exporter");
        /* Early OpenCOLLADA gives a solid surface a transparency of 0, and yet names the mode A_ONE. */
        const long max = version_after(tool, "OpenCOLLADA for 3ds Max;  Version: ");
        found.writes_zero_for_solid |= max > 0 && max < 1003;
    }
    map_add(r->ld, &r->quirks, file, NULL, load_copy(r->ld, &found, 1, sizeof found));
    return found;
}
