// The package without three.js, under Node. Expected values come from the native `skel`, or from arithmetic.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Crowd, loadAsset, memoryInUse, SkelError } from "libskel";
import { ROOT, skel } from "../examples/serve.js";
import { baked, bytesOf, folder } from "./fixtures.js";

/** @import { Player } from "libskel" */

// Counts the calls into WebAssembly, and the sizes that its memory has had in them.
const seen = { calls: 0, sizes: new Set() };
const { instantiate } = WebAssembly;
Object.assign(WebAssembly, {
  /** @param {BufferSource} code @param {WebAssembly.Imports} imports */
  async instantiate(code, imports) {
    const { exports } = (await instantiate(code, imports)).instance;
    WebAssembly.instantiate = instantiate;
    const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    const note = () => ++seen.calls && seen.sizes.add(memory.buffer.byteLength);
    /** @param {WebAssembly.ExportValue} value */
    const counted = (value) =>
      typeof value === "function" ? (/** @type {unknown[]} */ ...all) => note() && value(...all) : value;
    return { instance: { exports: Object.fromEntries(Object.entries(exports).map(([k, v]) => [k, counted(v)])) } };
  },
});

const STEP = 1 / 60;
/** As docs/platforms.md promises, in metres. */
const AGREEMENT = 2e-5;

const [hero, hiker, oddities] = await Promise.all(
  /** @type {const} */ (["hero", "hiker", "oddities"]).map((name) => loadAsset(bytesOf(name))),
);

/** @param {ArrayLike<number>} actual @param {ArrayLike<number>} expected @param {number} within */
function assertNear(actual, expected, within, what = "") {
  const [a, b] = [Array.from(actual), Array.from(expected)];
  const isNear = a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= within);
  assert.ok(isNear, `${what}: ${a.slice(0, 16)} is not ${b.slice(0, 16)}`);
}

/** @param {() => unknown} action @param {RegExp} message */
const refuses = (action, message) => assert.throws(action, { name: "SkelError", message });

/** @param {Player} player @param {string} node */
const inModel = (player, node) => player.getNode(node, new Array(16)).slice(12, 15);

/** @param {Player} player @param {string} node */
function inWorld(player, node) {
  const [place, [x, y, z]] = [player.getPlace(new Array(16)), inModel(player, node)];
  return [0, 1, 2].map((i) => place[i] * x + place[4 + i] * y + place[8 + i] * z + place[12 + i]);
}

/** @param {Crowd} crowd @param {number} seconds */
const run = (crowd, seconds) => Array.from({ length: Math.round(seconds / STEP) }, () => crowd.update(STEP)).flat();

/** @param {import("libskel").Asset} asset @param {import("libskel").CrowdOptions} [options] */
function lone(asset, options) {
  const crowd = new Crowd(asset, options);
  return { crowd, player: crowd.spawn() };
}

/** @param {Player} player @param {string} file @param {string} clip @param {number} time */
function assertPosedAsNative(player, file, clip, time, within = AGREEMENT) {
  const { nodes } = JSON.parse(skel("pose", file, "--clip", clip, "--time", String(time), "--json"));
  assert.ok(nodes.length > 60);
  for (const { name, position } of nodes) assertNear(inModel(player, name), position, within, name);
}

/**
 * Plays a graph as `skel trace` does, with a player that is in a group of the crowd's lanes and one that is left over.
 * @param {"hero" | "hiker"} name @param {[string, number, number][]} sets the parameter, value and frame of each
 */
function assertPlaysAsNative(name, sets) {
  const nodes = ["head", "hand_r", "foot_l", "scarf_back_3"];
  const options = [
    ...sets.flatMap(([parameter, value, frame]) => [
      "--set",
      `${parameter}=${value}@${Math.max(frame - 0.5, 0) * STEP}`,
    ]),
    ...nodes.flatMap((node) => ["--node", node]),
  ];
  const { frames } = JSON.parse(skel("trace", baked(name), "--seconds", "3", "--json", ...options));
  const crowd = new Crowd({ hero, hiker }[name]);
  const players = Array.from({ length: 5 }, () => crowd.spawn());
  crowd.ground = 0;
  assert.equal(frames.length, 180);
  for (const [i, frame] of frames.entries()) {
    for (const [parameter, value, at] of sets) if (at === i) for (const each of players) each.set(parameter, value);
    const events = crowd.update(STEP);
    for (const player of [players[1], players[4]]) {
      const own = events.filter((event) => event.player === player).map(({ name, edge }) => ({ name, edge }));
      assert.deepEqual([own, player.state(0)], [frame.events, frame.states[0]]);
      for (const node of nodes) assertNear(inWorld(player, node), frame.nodes[node], 2e-4, `${node} in frame ${i}`);
    }
  }
  return frames;
}

test("a clip's pose is the native one", () => {
  const { crowd, player } = lone(hero, { graph: false, modifiers: false });
  for (const [clip, time] of Object.entries({ attack: 0.41, run_left: 0.2 })) {
    player.play(clip);
    crowd.update(time);
    assertPosedAsNative(player, baked("hero"), clip, time);
  }
});

test("a graph gives the native states, events, root motion and poses", () => {
  const frames = assertPlaysAsNative("hero", [
    ["turn", 1, 0],
    ["turn", 0, 5],
    ["moving", 1, 60],
    ["z", 2, 60],
    ["attack", 1, 90],
    ["jump", 1, 130],
  ]);
  assert.deepEqual(
    new Set(frames.flatMap((/** @type {{events: {name: string}[]}} */ { events }) => events.map(({ name }) => name))),
    new Set(["hit", "take_off"]),
  );
});

test("motion matching, feet and springs play as they do natively", () => {
  const frames = assertPlaysAsNative("hiker", [
    ["z", 0.8, 0],
    ["x", 2, 80],
  ]);
  assert.ok(frames.at(-1).position[0] > 1);
});

test("a frame of steering a whole crowd is one call into WebAssembly", () => {
  const crowd = new Crowd(hiker);
  const players = Array.from({ length: 100 }, () => crowd.spawn());
  const place = new Array(16);
  crowd.ground = 0;
  function frame() {
    for (const player of players)
      player.set("z", 1).lookAt({ x: 1, y: 1, z: 5 }).setWeight(1, 0).setPlace(player.getPlace(place));
    crowd.update(STEP);
    return players.map((player) => [player.rootMotion, inModel(player, "head")]);
  }
  for (let i = 0; i < 3; i++) frame();
  const before = seen.calls;
  frame();
  assert.equal(seen.calls - before, 1);
});

test("a growing crowd grows the memory only a few times", () => {
  const [crowd, before] = [new Crowd(hero), seen.sizes.size];
  for (let i = 0; i < 1000; i++) crowd.spawn();
  const growths = seen.sizes.size - before;
  crowd.dispose();
  // They take about 45 MB, and it starts at 4 and grows by half.
  assert.ok(growths >= 1 && growths <= 8, `${growths}`);
});

test("clips fade, blend, finish, and keep to a mask", () => {
  const { crowd, player } = lone(oddities);
  const height = () => inModel(player, "joint5")[1] * 0.16;
  const top = oddities.range("rise", "top", 1, 1);
  const bottom = oddities.range("rise", "bottom", 0, 0);
  player.play(bottom).play(top, { fade: 2 });
  crowd.update(1);
  assertNear([height(), player.status().fade], [0.5, 0.5], 1e-3);

  player
    .blend(
      [
        { clip: top, position: 4 },
        { clip: "bottom", position: 0 },
      ],
      0,
    )
    .setBlendPosition(1);
  crowd.update(0);
  assertNear([height()], [0.25], 1e-3);

  player.play("rise", { repeat: "once", speed: 2 });
  assert.deepEqual(run(crowd, 0.4), []);
  assert.deepEqual(
    run(crowd, 1).map(({ name, edge }) => [name, edge]),
    [["rise", "finished"]],
  );

  player.play(bottom, { layer: 1 }).setMask({ joint5: 0.5 }, 1).setWeight(0.5, 1);
  crowd.update(0);
  assertNear([height()], [0.75], 1e-3);

  player.stop({ layer: 1 }).play("rise", { speed: 0 }).seek(0.3);
  player.play(oddities.additive("rise", "more"), { layer: 2, start: 0.2, speed: 0 });
  crowd.update(5);
  assertNear([height()], [0.5], 1e-3);
});

test("morphs, further influences and visibility reach vertices and bounds", () => {
  const { crowd, player } = lone(oddities);
  const square = oddities.instances.findIndex(({ node }) => oddities.nodes[node] === "square");
  const extent = () => Object.values(player.bounds()).flatMap(({ x, y }) => [x, y]);
  const along = (/** @type {number} */ axis) => Math.max(...player.skin(square).filter((_, i) => i % 3 === axis));
  assertNear(extent(), [-2, 0, 2, 1], 1e-3);
  player.play("rise").show("mirror", false);
  crowd.update(0.75);
  assertNear(
    [player.getTrack("square.wide"), along(0), along(1), ...extent().slice(0, 2)],
    [0.75, 1.75, 1.75, 0, -2],
    1e-3,
  );
  player.setTrack("square.wide", 0.25);
  crowd.update(0);
  assertNear([along(0)], [1.25], 1e-3);
});

test("root motion is what the root would have travelled", () => {
  const crowd = new Crowd(hero, { graph: false });
  const [kept, taken, staying] = [0, 1, 2].map(() => crowd.spawn().play("walk_forward"));
  taken.setRoot(hero.clip("walk_forward"));
  staying.setRoot(hero.clip("walk_forward")).followsRoot = false;
  run(crowd, 0.5);
  assert.ok(taken.getPlace(new Array(16))[14] > 0.2 && staying.rootMotion.z > 0);
  assertNear(inWorld(taken, "head"), inWorld(kept, "head"), 1e-4);
  assertNear(inWorld(staying, "head"), inModel(taken, "head"), 1e-6);
});

test("a clip that is retargeted at run time is the one that bake makes", async () => {
  const [kick, target] = await Promise.all([loadAsset(bytesOf("kick")), loadAsset(bytesOf("hero"))]);
  const { name } = kick.clips[0];
  skel("bake", baked("hero"), `${ROOT}/fixtures/kick.bvh`, "-o", `${folder}/both.skel`);
  const both = await loadAsset(readFileSync(`${folder}/both.skel`));
  const { crowd, player } = lone(target, { graph: false, modifiers: false });
  refuses(() => player.play(kick.clip(name)), /another asset; retarget it first/);
  target.retarget(kick.clip(name), { name: "borrowed" });
  kick.dispose();
  player.play("borrowed");
  crowd.update(0.5);
  assertPosedAsNative(player, `${folder}/both.skel`, String(both.clips.length - kick.clips.length), 0.5, 2e-3);
});

test("feet stand on the ground, heads look, chains reach and springs blow", () => {
  /** @param {(crowd: Crowd, player: Player) => void} steer */
  function after(steer) {
    const { crowd, player } = lone(hiker);
    steer(crowd, player);
    run(crowd, 1.5);
    return player;
  }
  const plain = after(() => {});
  /** @param {Player} player @param {string} node */
  const moved = (player, node) => inWorld(player, node).map((value, i) => value - inWorld(plain, node)[i]);

  const onStep = after((crowd) =>
    Object.assign(crowd, { ground: (/** @type {{x: number}} */ { x }) => (x > 0 ? 0.1 : 0) }),
  );
  assertNear([moved(onStep, "foot_l")[1], moved(onStep, "foot_r")[1]], [0.1, 0], 0.01);
  assertNear(
    [
      moved(
        after((crowd) => Object.assign(crowd, { ground: -0.1 })),
        "foot_r",
      )[1],
    ],
    [-0.1],
    0.01,
  );

  const target = { x: -0.2, y: 1, z: 0.2 };
  assertNear(
    inWorld(
      after((_, player) => player.reach("arm", target)),
      "hand_r",
    ),
    Object.values(target),
    0.002,
  );

  const head = after((_, player) => player.lookAt({ x: 100, y: 1, z: 100 })).getNode("head", new Array(16));
  assertNear([Math.atan2(head[8], head[10])], [Math.PI / 4], 0.05);

  assert.ok(
    moved(
      after((crowd) => crowd.setWind({ x: 8, y: 0, z: 0 })),
      "scarf_back_3",
    )[0] > 0.02,
  );
});

test("what the ground's function throws comes out of the update, and does no harm", () => {
  const { crowd, player } = lone(hiker);
  crowd.ground = () => player.get("x");
  refuses(() => crowd.update(STEP), /within an update/);
  crowd.ground = () => Number.NaN;
  refuses(() => crowd.update(STEP), /height must be a finite number/);
  crowd.ground = null;
  crowd.update(STEP);
  assert.ok(player.palette(0).every(Number.isFinite));
});

test("a restored player goes on exactly as the saved one", () => {
  const { crowd, player } = lone(hero);
  player.set("z", 2).set("attack");
  run(crowd, 0.2);
  const twin = crowd.spawn().restore(player.save());
  run(crowd, 0.25);
  assert.ok(twin.isInWindow("hit"));
  assert.deepEqual(inWorld(twin, "hand_r"), inWorld(player, "hand_r"));
  refuses(() => twin.restore(player.save().subarray(1)), /state/);
});

test("players keep their own poses while others come, go and hide", () => {
  let seed = 1;
  /** @param {number} end */
  function random(end) {
    seed = (seed * 48271) % 2147483647;
    return Math.floor((seed / 2147483647) * end);
  }
  const crowd = new Crowd(oddities);
  const square = oddities.instances.findIndex(({ node }) => oddities.nodes[node] === "square");
  /** @type {{player: Player, time: number}[]} */
  const all = [];
  for (let turn = 0; turn < 400; turn++) {
    const [choice, index, time] = [random(5), random(all.length), random(100) / 100];
    if (choice < 2 || !all.length) all.push({ player: crowd.spawn().play("rise", { start: time, speed: 0 }), time });
    else if (choice === 2) all.splice(index, 1)[0].player.dispose();
    else all[index].player.isPosed = !all[index].player.isPosed;
    if (choice < 2 || turn === 0 || all.length === 1) crowd.update(0);
    assert.equal(crowd.posedCount, all.filter(({ player }) => player.isPosed).length);
    for (const { player, time } of all)
      assertNear([Math.min(...player.skin(square).filter((_, i) => i % 3 === 1))], [time], 1e-3);
  }
});

test("disposing, in any order, gives all the memory back", async () => {
  /** @param {number} turn */
  async function cycle(turn) {
    const atStart = memoryInUse();
    const [a, b] = await Promise.all([loadAsset(bytesOf("hiker")), loadAsset(bytesOf("kick"))]);
    const crowd = new Crowd(a);
    b.retarget(a.clips[0]);
    const clip = a.retarget(b.clips[0]);
    for (let i = 0; i < 20; i++) crowd.spawn().play(clip).lookAt(null).getNode("head", []);
    assert.ok(memoryInUse() > atStart + bytesOf("hiker").length);
    const order = [a, b, crowd, a, b].slice(turn % 3, (turn % 3) + 3);
    for (const each of order) {
      if (order.indexOf(each) <= order.indexOf(crowd)) crowd.update(STEP);
      each.dispose();
    }
    await assert.rejects(loadAsset(bytesOf("hiker").subarray(0, -100)), SkelError);
  }
  await cycle(0);
  const before = memoryInUse();
  for (let turn = 0; turn < 3; turn++) await cycle(turn);
  assert.equal(memoryInUse(), before);
});

test("mistakes are named, with what was probably meant", async () => {
  const { crowd, player } = lone(hero);
  refuses(() => player.play("walk_froward"), /no clip "walk_froward", but there is "walk_forward"/);
  refuses(() => player.set("Jump"), /no parameter "Jump", but there is "jump"/);
  refuses(() => player.set("z"), /z must be a finite number, but is undefined/);
  refuses(() => player.set("z", 1e39), /finite/);
  refuses(() => player.getNode("constructor", []), /no node "constructor"/);
  refuses(() => player.play("idle", { layer: 0 }), /is the graph's/);
  refuses(() => player.status(9), /no layer 9/);
  refuses(() => player.reach("tail", null), /cannot steer "tail": .*no chain/);
  refuses(() => player.palette(99), /no instance 99/);
  refuses(() => player.setDetail({ interval: 1 }), /interpolates/);
  refuses(
    () =>
      player.blend(
        [0, 0].map((position) => ({ clip: "idle", position })),
        0,
      ),
    /position/,
  );
  refuses(() => lone(oddities).player.set("x", 1), /plays no graph/);
  refuses(() => crowd.update(Number.NaN), /the step must be/);
  crowd.dispose();
  refuses(() => player.set("z", 1), /player has been disposed of/);
  refuses(() => crowd.spawn(), /crowd has been disposed of/);

  const damaged = bytesOf("oddities");
  damaged[damaged.length >> 1] ^= 1;
  await assert.rejects(loadAsset(damaged), { code: "format" });
  await assert.rejects(loadAsset(new ArrayBuffer(0)), { code: "format" });
  await assert.rejects(loadAsset(Buffer.from("glTF\x02")), /skel bake/);
  await assert.rejects(loadAsset(new Response("<!DOCTYPE html>")), /web page/);
  await assert.rejects(loadAsset(new Response("", { status: 404 })), { code: "fetch", message: /404/ });
});
