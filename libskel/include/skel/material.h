/* Materials and their images. Colours are as the file has them. */
#ifndef SKEL_MATERIAL_H
#define SKEL_MATERIAL_H

#include <skel/base.h>

SKEL_BEGIN_C

/* An image, still encoded as PNG, JPEG, TGA or whatever its author used. If it was not found, it has neither a `path`
 * nor `bytes`. */
typedef struct skel_image {
    const char *name;  /* the path as the file wrote it, or the id of an embedded image */
    const char *path;  /* where it was found, or NULL */
    const void *bytes; /* an image that was embedded in the file or its archive, or NULL */
    size_t size;       /* of `bytes` */
} skel_image;

/* A decoded image: four bytes a pixel, with no gap between rows, from the top row down. */
typedef struct skel_pixels {
    int width, height;   /* in pixels */
    const uint8_t *rgba; /* alpha is not premultiplied */
} skel_pixels;

/* What a texture shows outside the coordinates 0 to 1. */
typedef enum skel_wrap { SKEL_WRAP_REPEAT, SKEL_WRAP_MIRROR, SKEL_WRAP_CLAMP, SKEL_WRAP_BORDER } skel_wrap;

/* How a texture is sampled between its pixels and its mipmaps. */
typedef enum skel_filter {
    SKEL_FILTER_DEFAULT, /* the file does not say */
    SKEL_FILTER_NONE,    /* for `mip_filter` only: no mipmaps */
    SKEL_FILTER_NEAREST,
    SKEL_FILTER_LINEAR,
    SKEL_FILTER_ANISOTROPIC /* for `min_filter` only */
} skel_filter;

/* One input of a material: its colour, times its texture if it has one. */
typedef struct skel_map {
    float color[4];                                 /* r, g, b, a */
    int32_t image;                                  /* an index for skel_asset_image, or SKEL_NONE */
    skel_wrap wrap[2];                              /* along u and v */
    skel_filter min_filter, mag_filter, mip_filter; /* when it is shrunk, when enlarged, and between mipmaps */
    float border[4];                                /* the colour for SKEL_WRAP_BORDER */
    float uv_transform[2][3];                       /* texture coordinate i is dot(uv_transform[i], (u, v, 1)) */
} skel_map;

/* What each of a material's maps is for. */
typedef enum skel_map_slot {
    SKEL_MAP_DIFFUSE, /* or glTF's base colour */
    SKEL_MAP_EMISSION,
    SKEL_MAP_AMBIENT,
    SKEL_MAP_SPECULAR,
    SKEL_MAP_TRANSPARENT,
    SKEL_MAP_BUMP,
    SKEL_MAP_METALLIC_ROUGHNESS, /* green is the roughness and blue the metalness; its texture is not sRGB */
    SKEL_MAP_OCCLUSION,          /* red scales ambient light; its texture is not sRGB */
    SKEL_MAP_COUNT
} skel_map_slot;

/* How a material reflects light. */
typedef enum skel_shading {
    SKEL_SHADING_CONSTANT, /* emission alone */
    SKEL_SHADING_LAMBERT,
    SKEL_SHADING_PHONG,
    SKEL_SHADING_BLINN,
    SKEL_SHADING_METALLIC_ROUGHNESS, /* glTF's model, with linear colours and sRGB textures */
    SKEL_SHADING_UNLIT               /* the diffuse map alone, times the vertex colour */
} skel_shading;

/* How opacity follows from T, the value of SKEL_MAP_TRANSPARENT, and k, the material's `transparency`; or from D, the
 * value of SKEL_MAP_DIFFUSE times the vertex colour. */
typedef enum skel_opacity {
    SKEL_OPACITY_SOLID,         /* 1 */
    SKEL_OPACITY_ALPHA,         /* T.a * k */
    SKEL_OPACITY_INVERSE_ALPHA, /* 1 - T.a * k */
    SKEL_OPACITY_COLOR,         /* T.rgb * k */
    SKEL_OPACITY_INVERSE_COLOR, /* 1 - T.rgb * k */
    SKEL_OPACITY_BLEND,         /* D.a */
    SKEL_OPACITY_MASK,          /* 1 where D.a is at least `alpha_cutoff`, and 0 elsewhere */
    /* What is no metal lets the share T.r * k of its diffuse light through in place of scattering it, tinted by D.rgb,
     * and keeps its reflections. T's texture is not sRGB. */
    SKEL_OPACITY_GLASS,
    SKEL_OPACITY_BLENDED_GLASS /* the same, where D.a covers */
} skel_opacity;

/* What SKEL_MAP_BUMP holds. */
typedef enum skel_bump {
    SKEL_BUMP_UNKNOWN, /* the file does not say, so only the pixels can tell */
    SKEL_BUMP_NORMALS, /* in tangent space */
    SKEL_BUMP_HEIGHTS
} skel_bump;

/* How a surface looks. A SKEL_TRACK_MATERIAL track can animate its floats. */
typedef struct skel_material {
    skel_shading shading;          /* which says which of the maps count */
    skel_map maps[SKEL_MAP_COUNT]; /* by skel_map_slot */
    float shininess;               /* the specular exponent */
    float transparency;            /* the k of skel_opacity */
    skel_opacity opacity;          /* how to work it out */
    float alpha_cutoff;            /* for SKEL_OPACITY_MASK */
    skel_bump bump;                /* what its bump map holds */
    float bump_scale;              /* multiplies the x and y of a bump map's normals */
    float occlusion_strength;      /* 0 ignores SKEL_MAP_OCCLUSION, and 1 applies it fully */
    bool double_sided;             /* back faces are drawn too */
    void *reserved[8];
} skel_material;

SKEL_END_C

#endif
