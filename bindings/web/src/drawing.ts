// What a renderer needs of an asset. native/drawing.c writes it, and skel/mesh.h and skel/material.h have the meanings.
import type { Address } from "./exports.js";

export interface Drawing {
  meshes: DrawnMesh[];
  /** In the order of the asset's. */
  instances: DrawnInstance[];
  materials: DrawnMaterial[];
  /** Each is still encoded, as PNG, JPEG or the like. One that was not found has no bytes. */
  images: { name: string; bytes: Uint8Array<ArrayBuffer> | null }[];
  /** The texels of a crowd's table that each player takes. */
  recordSize: number;
  /** The text of skinning.glsl, which reads that table. */
  glsl: string;
}

export interface DrawnMesh {
  positions: Float32Array;
  normals: Float32Array;
  tangents: Float32Array | null;
  colors: Float32Array | null;
  uvs: Float32Array[];
  /** Twelve for each vertex: four palette entries, their weights, and the first and end of its further influences and
   * of its morph deltas. */
  links: Float32Array;
  indices: Uint32Array;
}

/** Its places in the table are those for the player in slot 0. */
export interface DrawnInstance {
  /** In matrices, as is `entryStride`, the step from one slot to the next. */
  firstEntry: number;
  entryStride: number;
  /** In texels, as is `shown`, whose red is 1 while the instance shows. Their step is `recordSize`. */
  firstMorphTrack: number;
  shown: number;
  /** At rest, its palette turns its triangles inside out. */
  isMirrored: boolean;
  parts: DrawnPart[];
}

export interface DrawnPart {
  firstIndex: number;
  indexCount: number;
  isLines: boolean;
  material: number;
  /** -1 if the mesh has none. */
  uvSets: Record<MapSlot, number>;
}

export type MapSlot =
  "diffuse" | "emission" | "ambient" | "specular" | "transparent" | "bump" | "metallicRoughness" | "occlusion";

export type Wrap = "repeat" | "mirror" | "clamp" | "border";
export type Filter = "default" | "none" | "nearest" | "linear" | "anisotropic";

export interface DrawnMap {
  /** Linear, with alpha. */
  color: Float32Array;
  /** -1 for none. */
  image: number;
  wrapU: Wrap;
  wrapV: Wrap;
  minFilter: Filter;
  magFilter: Filter;
  mipFilter: Filter;
  /** Two rows of three. */
  uvTransform: Float32Array;
}

export interface DrawnMaterial {
  /** @internal */
  address: Address;
  name: string;
  shading: "constant" | "lambert" | "phong" | "blinn" | "metallicRoughness" | "unlit";
  /** `blend` and `mask` go by the diffuse map, and `alpha` and `other` by the transparent one. */
  opacity: "solid" | "blend" | "mask" | "alpha" | "other";
  /** Of glass, times the red of the transparent map; otherwise 0. */
  transmission: number;
  shininess: number;
  alphaCutoff: number;
  bumpScale: number;
  bumpHasNormals: boolean;
  occlusionStrength: number;
  isDoubleSided: boolean;
  maps: Record<MapSlot, DrawnMap>;
}
