import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from "three";
import type { DrawnMesh, DrawnPart } from "../drawing.js";
import { UV_SETS } from "./material.js";

export type Attributes = BufferGeometry["attributes"];

export function attributesOf(mesh: DrawnMesh): Attributes {
  const links = new InterleavedBuffer(mesh.links, 12);
  const attributes: Attributes = {
    position: new BufferAttribute(mesh.positions, 3),
    normal: new BufferAttribute(mesh.normals, 3),
    skinIndex: new InterleavedBufferAttribute(links, 4, 0),
    skinWeight: new InterleavedBufferAttribute(links, 4, 4),
    skelRanges: new InterleavedBufferAttribute(links, 4, 8),
  };
  if (mesh.tangents) attributes.tangent = new BufferAttribute(mesh.tangents, 4);
  if (mesh.colors) attributes.color = new BufferAttribute(mesh.colors, 4);
  for (const [set, uvs] of mesh.uvs.slice(0, UV_SETS).entries())
    attributes[set ? `uv${set}` : "uv"] = new BufferAttribute(uvs, 2);
  return attributes;
}

/** The triangles of one part. The parts of a mesh share its attributes. */
export function geometryOf(mesh: DrawnMesh, attributes: Attributes, part: DrawnPart, isMirrored: boolean) {
  const indices = mesh.indices.subarray(part.firstIndex, part.firstIndex + part.indexCount);
  const geometry = new BufferGeometry().setIndex(
    new BufferAttribute(isMirrored ? indices.slice().reverse() : indices, 1),
  );
  for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
  return geometry;
}
