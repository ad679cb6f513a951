// Teaches three.js's own shaders to draw from a crowd's table.
//
// A mesh of ours is both instanced and skinned, as none of three.js's own is. The renderer then hands any material the
// mesh's `boneTexture` and `bindMatrix`, which here are the table and the mesh's places in it. So every material that
// can skin works unchanged, and with it shadows, `overrideMaterial` and post-processing.
import { Matrix4, ShaderChunk } from "three";
import type { Drawing, DrawnInstance } from "../drawing.js";

/** The last element is 0, as it is in no real bind matrix. */
export function placesOf(instance: DrawnInstance, drawing: Pick<Drawing, "recordSize">): Matrix4 {
  const firsts = [instance.firstEntry, instance.firstMorphTrack, instance.shown, 0];
  const strides = [instance.entryStride, drawing.recordSize, drawing.recordSize, 0];
  return new Matrix4().fromArray([...firsts, ...strides, ...new Array<number>(8).fill(0)]);
}

const BASE = `
	bool skelDraws = bindMatrix[3][3] == 0.0;
	mat4 skelModelFromMesh;
	vec3 skelMove = vec3(0.0), skelBend = vec3(0.0);
	if (skelDraws) {
		ivec3 places = ivec3(bindMatrix[0].xyz) + gl_InstanceID * ivec3(bindMatrix[1].xyz);
		ivec4 ranges = ivec4(skelRanges);
		skel_first_entry = places.x;
		skel_first_morph_track = places.y;
		skel_morph(ranges.z, ranges.w, skelMove, skelBend);
		skelModelFromMesh = skel_blend(skinIndex, skinWeight) + skel_blend_further(ranges.x, ranges.y);
		// What does not show shrinks to a point.
		skelModelFromMesh *= skel_fetch(boneTexture, places.z).x;
	}`;

const NORMAL = `
		objectNormal = skel_skin_normal(skelModelFromMesh, objectNormal + skelBend, false);
		#ifdef USE_TANGENT
			objectTangent = mat3(skelModelFromMesh) * objectTangent;
		#endif`;

const POSITION = "transformed = (skelModelFromMesh * vec4(transformed + skelMove, 1.0)).xyz;";

const either = (ours: string, theirs: string) =>
  `#if defined(USE_SKINNING) && defined(USE_INSTANCING)\n${ours}\n#else\n${theirs}\n#endif\n`;

let isTaught = false;

/** Any other mesh that is both, as some add-ons make, is drawn as before. */
export function teachShaders(glsl: string): void {
  if (isTaught) return;
  isTaught = true;
  const { skinbase_vertex: base, skinnormal_vertex: normal, skinning_vertex: position } = ShaderChunk;
  const choose = (ours: string, theirs: string) =>
    either(`if (skelDraws) {\n${ours}\n} else {\n${base}\n${theirs}\n}`, theirs);
  const onOneTable = glsl.replace(/^uniform highp sampler2D (\w+);/gm, "#define $1 boneTexture");
  ShaderChunk.skinning_pars_vertex += `\n${either(`#define SKEL_INSTANCED\n${onOneTable}\nattribute vec4 skelRanges;`, "")}`;
  ShaderChunk.skinbase_vertex = either(BASE, base);
  ShaderChunk.skinnormal_vertex = choose(NORMAL, normal);
  ShaderChunk.skinning_vertex = choose(POSITION, position);
}
