/* The objects of an FBX file, with their properties and the connections between them. */
#ifndef SKEL_FBX_OBJECT_H
#define SKEL_FBX_OBJECT_H

#include "fbx/record.h"

typedef enum object_kind {
    OBJECT_OTHER,
    OBJECT_MODEL, /* a node */
    OBJECT_MESH,
    OBJECT_SHAPE,
    OBJECT_OTHER_GEOMETRY,
    OBJECT_SKIN,
    OBJECT_CLUSTER,
    OBJECT_BLEND_SHAPE,
    OBJECT_BLEND_CHANNEL,
    OBJECT_MATERIAL,
    OBJECT_TEXTURE,
    OBJECT_VIDEO, /* an image */
    OBJECT_LIGHT,
    OBJECT_CAMERA,
    OBJECT_STACK, /* a clip */
    OBJECT_LAYER,
    OBJECT_CURVE_NODE, /* the curves of one property in one layer */
    OBJECT_CURVE
} object_kind;

typedef struct object {
    object_kind kind;
    int64_t id;
    byte_range name, subclass;
    const record *record;
    const record *properties, *defaults;  /* its own and its template's; either may be NULL */
    struct connection *sources, *targets; /* in the file's order */
    void *made;                           /* what it has been read as, so that it is read once */
    bool is_animated;
} object;

/* A source belongs to its target, as a child does to its parent, or a texture to a property of a material. */
typedef struct connection {
    object *source, *target;
    byte_range property; /* of the target, or empty */
    struct connection *next_source, *next_target;
} connection;

typedef struct object_graph {
    fbx_file file;
    LIST(object) objects;
    map long_lists; /* of properties, by their list and name */
} object_graph;

#define FOR_SOURCES(link, of, wanted)                                                                                  \
    for (const connection *link = (of)->sources; link; link = link->next_source)                                       \
        if (link->source->kind == (wanted))

/* ---- object.c ---- */

void read_objects(object_graph *graph);

/* The first source of that kind, or NULL. */
object *source_of(const object *of, object_kind kind);

const char *object_name(const object_graph *graph, const object *of);
place object_place(const object_graph *graph, const object *of);

/* ---- property.c ---- */

/* Only one that the object states itself, or NULL. */
const record *own_property(object_graph *graph, const object *of, const char *name);

/* Its own, or else its template's, or NULL. */
const record *find_property(object_graph *graph, const object *of, const char *name);

/* Such as "A+U": animatable, animated and the user's own. */
byte_range property_flags(const object_graph *graph, const record *property);

/* The values after its type and flags. */
value_list property_values(const object_graph *graph, const record *property);

/* Writes `count` numbers and returns true, or leaves `out` as it is. Warns if the property has no such numbers. */
bool read_property_numbers(object_graph *graph, const object *of, const char *name, float *out, int count);

float number_property(object_graph *graph, const object *of, const char *name, float otherwise);
int64_t integer_property(object_graph *graph, const object *of, const char *name, int64_t otherwise);

/* Empty if there is none. */
byte_range string_property(object_graph *graph, const object *of, const char *name);

#endif
