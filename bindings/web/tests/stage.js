// Runs in the browser: a front view of 8 by 8 metres around the origin, in which tests can read pixels.
import * as libskel from "libskel/three";
import * as THREE from "three";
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

/** Draws the depth of a posed model and of an OBJ file, and counts the pixels that either covers and those that differ.
 * @param {string} name @param {string} [clip] */
async function compareWithObj(name, clip, time = 0) {
  const { crowd, one, scene } = await load(name, { graph: false, modifiers: false });
  if (clip) one.player.play(clip, { repeat: "once" });
  crowd.update(time);
  const native = new THREE.Scene().add(await new OBJLoader().loadAsync(`${name}.obj`));
  const { center, radius } = new THREE.Box3().setFromObject(native).getBoundingSphere(new THREE.Sphere());
  const view = new THREE.OrthographicCamera(-radius, radius, radius, -radius, -radius, radius);
  view.position.copy(center);
  view.rotation.set(-0.3, 0.5, 0, "YXZ");
  scene.overrideMaterial = native.overrideMaterial = new THREE.MeshDepthMaterial({ side: THREE.DoubleSide });
  const [ours, theirs] = [scene, native].map((each) => draw(each, view).filter((_, i) => i % 4 === 0));
  return {
    covered: ours.filter((depth, i) => depth || theirs[i]).length,
    different: ours.filter((depth, i) => Math.abs(depth - theirs[i]) > 1).length,
  };
}

export const stage = { THREE, libskel, renderer, camera, draw, colorsAt, load, compareWithObj };
