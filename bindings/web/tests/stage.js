// Runs in the browser: a front view of 8 by 8 metres around the origin, in which tests can read pixels.
import * as libskel from "libskel/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";

const SIZE = 256;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(SIZE, SIZE);
renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
renderer.shadowMap.enabled = true;
const camera = new THREE.OrthographicCamera(-4, 4, 4, -4, -50, 50);

/** @param {THREE.Object3D} scene */
function draw(scene, from = camera) {
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  renderer.render(scene, from);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

/** The colour at each of some points, as digits from 0 to 2 for none, half and all of red, green and blue.
 * @param {THREE.Object3D} scene @param {number[][]} points */
function colorsAt(scene, ...points) {
  const pixels = draw(scene);
  return points.map((point) => {
    const [x, y] = point.map((metres) => Math.floor((SIZE * (metres + 4)) / 8));
    const first = 4 * (y * SIZE + x);
    return Array.from(pixels.subarray(first, first + 3), (value) => Math.round(value / 127.5)).join("");
  });
}

/** @param {string} name @param {libskel.CrowdOptions} [options] */
async function load(name, options) {
  const model = await new libskel.SkelLoader().loadAsync(`${name}.skel`);
  const crowd = new libskel.Characters(model, options);
  return { model, crowd, one: crowd.spawn(), scene: new THREE.Scene().add(crowd) };
}

/** Draws two scenes from one side, and counts the pixels that either covers and those that differ by more than `slack`.
 * @param {THREE.Scene} ours @param {THREE.Scene} theirs @param {number} slack */
function compare(ours, theirs, slack) {
  const { center, radius } = new THREE.Box3().setFromObject(theirs).getBoundingSphere(new THREE.Sphere());
  const view = new THREE.OrthographicCamera(-radius, radius, radius, -radius, -radius, radius);
  view.position.copy(center);
  view.rotation.set(-0.5, 0.5, 0, "YXZ");
  const [a, b] = [draw(ours, view), draw(theirs, view)];
  const pixels = Array.from({ length: SIZE * SIZE }, (_, i) => [4 * i, 4 * i + 1, 4 * i + 2]);
  return {
    covered: pixels.filter((rgb) => rgb.some((i) => a[i] || b[i])).length,
    different: pixels.filter((rgb) => rgb.some((i) => Math.abs(a[i] - b[i]) > slack)).length,
  };
}

/** Compares the depth of a posed model with that of an OBJ file.
 * @param {string} name @param {string} clip @param {number} time */
async function compareWithObj(name, clip, time) {
  const { crowd, one, scene } = await load(name, { graph: false, modifiers: false });
  one.player.play(clip, { repeat: "once" });
  crowd.update(time);
  const native = new THREE.Scene().add(await new OBJLoader().loadAsync(`${name}.obj`));
  scene.overrideMaterial = native.overrideMaterial = new THREE.MeshDepthMaterial({ side: THREE.DoubleSide });
  return compare(scene, native, 1);
}

/** Compares a lit model at rest with a glTF file, as three.js loads that. @param {string} name @param {string} gltf */
async function compareWithGltf(name, gltf, slack = 6) {
  const { scene } = await load(name, { modifiers: false });
  const theirs = new THREE.Scene().add((await new GLTFLoader().loadAsync(gltf)).scene);
  theirs.traverse((each) => Object.assign(each, { visible: each.visible && !(each instanceof THREE.Light) }));
  for (const each of [scene, theirs]) each.add(new THREE.DirectionalLight(0xffffff, 3).translateZ(2).translateX(2));
  return compare(scene, theirs, slack);
}

export const stage = { THREE, libskel, renderer, camera, draw, colorsAt, load, compareWithObj, compareWithGltf };
