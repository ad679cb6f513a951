// The files that the tests load, baked by the native `skel` into a folder that lasts as long as the process.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, skel } from "../examples/serve.js";

export const folder = mkdtempSync(join(tmpdir(), "skel-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @param {string} name */
const bundled = (name) => `${ROOT}/fixtures/character/${name}`;

/** @param {string} name @param {unknown} value */
function json(name, value) {
  writeFileSync(`${folder}/${name}`, JSON.stringify(value));
  return `${folder}/${name}`;
}

/**
 * What the bundled character lacks. A square, 1 m wide, hangs from six joints, of which the last rises in a
 * second so far that the square rises 1 m, and without its further influences not at all. Meanwhile the morph target "wide"
 * moves its right edge out by 1 m. "mirror" is a fixed copy at x = -1 to -2, and "blink" one at y = -2 to -1 that shows
 * from 0.5 s on.
 */
function oddities() {
  const rest = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  /** @param {number[]} values */
  const each = (values) => [0, 1, 2, 3].flatMap(() => values);
  /** @type {[string, Float32Array | Uint8Array][]} */
  const arrays = [
    ["VEC3", Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0)],
    ["SCALAR", Uint8Array.of(0, 1, 2, 0, 2, 3)],
    ["VEC4", Uint8Array.from(each([0, 1, 2, 3]))],
    ["VEC4", Float32Array.from(each([0.17, 0.17, 0.17, 0.17]))],
    ["VEC4", Uint8Array.from(each([4, 5, 0, 0]))],
    ["VEC4", Float32Array.from(each([0.16, 0.16, 0, 0]))],
    ["VEC3", Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0)],
    ["SCALAR", Float32Array.of(0, 1)],
    ["VEC3", Float32Array.of(0, 0, 0, 0, 1 / 0.16, 0)],
    ["MAT4", Float32Array.from([0, 1, 2, 3, 4, 5].flatMap(() => rest))],
    ["SCALAR", Float32Array.of(0, 0.5)],
    ["SCALAR", Uint8Array.of(0, 1)],
  ];
  const sizes = /** @type {Record<string, number>} */ ({ SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 });
  const skinned = { POSITION: 0, JOINTS_0: 2, WEIGHTS_0: 3, JOINTS_1: 4, WEIGHTS_1: 5 };
  const pointer = { KHR_animation_pointer: { pointer: "/nodes/8/extensions/KHR_node_visibility/visible" } };
  return {
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_node_visibility", "KHR_animation_pointer", "KHR_materials_unlit"],
    buffers: arrays.map(([, { buffer, byteLength }]) => ({
      byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString("base64")}`,
    })),
    bufferViews: arrays.map(([, { byteLength }], buffer) => ({ buffer, byteLength })),
    accessors: arrays.map(([type, values], bufferView) => ({
      bufferView,
      type,
      count: values.length / sizes[type],
      componentType: values instanceof Float32Array ? 5126 : 5121,
    })),
    materials: [
      { pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] }, extensions: { KHR_materials_unlit: {} } },
      {
        pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 0.5] },
        alphaMode: "BLEND",
        extensions: { KHR_materials_unlit: {} },
      },
    ],
    meshes: [
      {
        primitives: [{ attributes: skinned, indices: 1, material: 0, targets: [{ POSITION: 6 }] }],
        extras: { targetNames: ["wide"] },
      },
      { primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 1 }] },
    ],
    skins: [{ joints: [0, 1, 2, 3, 4, 5], inverseBindMatrices: 9 }],
    nodes: [
      ...[0, 1, 2, 3, 4, 5].map((i) => ({ name: `joint${i}` })),
      { name: "square", mesh: 0, skin: 0 },
      { name: "mirror", mesh: 1, translation: [-1, 0, 0], scale: [-1, 1, 1] },
      { name: "blink", mesh: 1, translation: [0, -2, 0], extensions: { KHR_node_visibility: { visible: false } } },
    ],
    scenes: [{ nodes: [0, 1, 2, 3, 4, 5, 6, 7, 8] }],
    animations: [
      {
        name: "rise",
        samplers: [
          { input: 7, output: 8 },
          { input: 7, output: 7 },
          { input: 10, output: 11, interpolation: "STEP" },
        ],
        channels: [
          { sampler: 0, target: { node: 5, path: "translation" } },
          { sampler: 1, target: { node: 6, path: "weights" } },
          { sampler: 2, target: { path: "pointer", extensions: pointer } },
        ],
      },
    ],
  };
}

const gaits = [{ file: bundled("idle.dae") }, { file: bundled("*_forward.dae") }];

/** The sources of each. */
const sources = {
  hero: [`${ROOT}/examples/game/hero.json`],
  kick: [`${ROOT}/fixtures/kick.bvh`],
  showcase: [`${ROOT}/fixtures/showcase.dae`],
  oddities: [json("oddities.gltf", oddities())],
  glass: [
    json("glass.gltf", {
      ...oddities(),
      materials: [{}, { extensions: { KHR_materials_transmission: { transmissionFactor: 0.75 } } }],
    }),
  ],
  hiker: [
    json("hiker.json", {
      model: bundled("character.dae"),
      clips: gaits,
      feet: true,
      look: true,
      chains: { name: "arm", from: "shoulder_r", to: "hand_r" },
      springs: { from: "scarf_back_1", stiffness: 0.35, drag: 0.15, gravity: 0.25 },
      graph: {
        parameters: { x: 0, z: 0 },
        layers: { match: ["idle", "walk_forward", "run_forward"], velocity: ["x", "z"] },
      },
    }),
  ],
};

/** @type {Set<string>} */
const made = new Set();

/** The path of a .skel file, which is baked when it is first asked for. @param {keyof typeof sources} name */
export function baked(name) {
  const path = `${folder}/${name}.skel`;
  if (!made.has(name)) skel("bake", ...sources[name], "-o", path);
  made.add(name);
  return path;
}

/** @param {keyof typeof sources} name */
export const bytesOf = (name) => readFileSync(baked(name));
