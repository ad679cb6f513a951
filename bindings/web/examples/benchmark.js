// Times many characters that blend two clips, here and with three.js's own classes, on one model in one page. Nothing
// is drawn. The query can set count, rounds, model (the name of a .glb and of the .skel baked from it) and clips.
import { Characters, SkelLoader } from "libskel/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const query = new URLSearchParams(location.search);
const count = Number(query.get("count") ?? 1000);
const rounds = Number(query.get("rounds") ?? 20);
const name = query.get("model") ?? "gaits";
const clips = (query.get("clips") ?? "walk,run").split(",");
const STEP = 1 / 60;

/** Each character has a phase and a weight of its own. @param {number} i */
const startOf = (i) => ({ phase: (0.618 * i) % 1, weight: 0.1 + ((0.414 * i) % 0.8) });

const model = await new SkelLoader().loadAsync(`${name}.skel`);
const crowd = new Characters(model);
const ours = new THREE.Scene().add(crowd);
const durations = clips.map((clip) => model.asset.clip(clip).duration);
/** The two clips stay in phase, in a cycle whose length is blended too. @param {number} weight */
const cycleAt = (weight) => THREE.MathUtils.lerp(durations[0], durations[1], weight);
const points = clips.map((clip, position) => ({ clip, position }));
const characters = Array.from({ length: count }, (_, i) => {
  const { phase, weight } = startOf(i);
  const character = crowd.spawn();
  character.position.x = i;
  character.player.blend(points, weight, { start: phase * cycleAt(weight) });
  return character;
});

const gltf = await new GLTFLoader().loadAsync(`${name}.glb`);
const theirs = new THREE.Scene();
/** @type {Set<THREE.Skeleton>} */
const skeletons = new Set();
const mixers = Array.from({ length: count }, (_, i) => {
  const { phase, weight } = startOf(i);
  const root = clone(gltf.scene);
  const mixer = new THREE.AnimationMixer(root);
  for (const [k, clip] of clips.entries()) {
    const action = mixer.clipAction(/** @type {THREE.AnimationClip} */ (gltf.animations.find((a) => a.name === clip)));
    action.setEffectiveWeight(k ? weight : 1 - weight).setDuration(cycleAt(weight));
    action.play().time = phase * durations[k];
  }
  // Cloning gives each mesh a skeleton, but meshes with one skin need only one.
  /** @type {Map<THREE.Matrix4[], THREE.Skeleton>} */
  const skins = new Map();
  root.traverse((mesh) => {
    if (!(mesh instanceof THREE.SkinnedMesh)) return;
    mesh.skeleton = skins.get(mesh.skeleton.boneInverses) ?? mesh.skeleton;
    skins.set(mesh.skeleton.boneInverses, mesh.skeleton);
    skeletons.add(mesh.skeleton);
  });
  root.position.x = i;
  theirs.add(root);
  return mixer;
});

function updateMixers() {
  for (const mixer of mixers) mixer.update(STEP);
}

/** A frame is all that comes before drawing. Even libskel's update alone goes on to the palettes. */
const cases = {
  "AnimationMixer.update": updateMixers,
  "three.js, whole frame"() {
    updateMixers();
    theirs.updateMatrixWorld();
    for (const skeleton of skeletons) skeleton.update();
  },
  "Crowd.update": () => crowd.crowd.update(STEP),
  "Characters.update": () => crowd.update(STEP),
  "libskel, whole frame"() {
    crowd.update(STEP);
    ours.updateMatrixWorld();
  },
};

/** In metres: how far apart the two have a joint, on some of the characters. */
function disagreement() {
  const [a, b, place] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Matrix4()];
  const other = new Characters(model);
  let most = 0;
  for (let i = 0; i < count; i += 97) {
    const { player } = other.spawn();
    player.restore(characters[i].player.save());
    for (const joint of model.asset.nodes.slice(0, model.asset.jointCount)) {
      const bone = theirs.children[i].getObjectByName(THREE.PropertyBinding.sanitizeNodeName(joint));
      player.getNode(joint, place.elements);
      if (bone)
        most = Math.max(most, bone.getWorldPosition(a).distanceTo(b.setFromMatrixPosition(place).setX(b.x + i)));
    }
  }
  other.dispose();
  return most;
}

cases["three.js, whole frame"]();
cases["libskel, whole frame"]();
const apart = disagreement();

// The cases take turns, and each counts by its fastest frame.
const best = Object.fromEntries(Object.keys(cases).map((key) => [key, Number.POSITIVE_INFINITY]));
for (let round = 0; round < rounds; round++) {
  for (const [key, run] of Object.entries(cases)) {
    for (let frame = 0; frame < 5; frame++) {
      const start = performance.now();
      run();
      best[key] = Math.min(best[key], performance.now() - start);
    }
  }
  await new Promise((resume) => setTimeout(resume));
}

/** @param {keyof typeof cases} slow @param {keyof typeof cases} fast */
const ratio = (slow, fast) => `${slow} / ${fast}: ${(best[slow] / best[fast]).toFixed(1)}`;
const report = /** @type {HTMLElement} */ (document.querySelector("pre"));
report.textContent = [
  `${count} characters of ${model.asset.jointCount} joints, three.js r${THREE.REVISION}`,
  `their joints agree to ${(1000 * apart).toFixed(2)} mm`,
  ...Object.entries(best).map(([key, ms]) => `${key.padEnd(24)}${ms.toFixed(2).padStart(8)} ms`),
  ratio("AnimationMixer.update", "Characters.update"),
  ratio("three.js, whole frame", "libskel, whole frame"),
].join("\n");
report.id = "done";
