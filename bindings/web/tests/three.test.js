// The packed package, installed in an empty project as docs/web.md says, in Chromium.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, afterEach, test } from "node:test";
import { bakeGaits, PACKAGE, ROOT, SKEL, serve, skel } from "../examples/serve.js";
import { launch } from "./browser.js";
import { baked, folder } from "./fixtures.js";

const manual = readFileSync(`${ROOT}/docs/web.md`, "utf8");
/** @param {string} language */
const blocks = (language) =>
  Array.from(manual.matchAll(new RegExp(`^\`\`\`${language} web\n([^]*?)^\`\`\`$`, "gm")), ([, text]) => text).join("");

const project = `${folder}/project`;
mkdirSync(project);
symlinkSync(ROOT, `${folder}/libskel`);
writeFileSync(`${project}/package.json`, "{}");
const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" };
const env = {
  ...process.env,
  ...quiet,
  npm_config_local_prefix: project,
  PATH: `${dirname(SKEL)}:${process.env.PATH}`,
};
execSync(`set -e\n${blocks("sh")}`, { cwd: project, env });

const firstPage = blocks("html");
/** The first page, with more at the end of its script. @param {string} more */
const goingOn = (more) => firstPage.replace(/<\/script>\n$/, () => `${more}</script>`);
writeFileSync(`${project}/index.html`, goingOn("Object.assign(globalThis, { hero, renderer });"));
writeFileSync(`${project}/manual.html`, goingOn(`${blocks("js")}\nconsole.log("read");`));
writeFileSync(`${project}/stage.html`, firstPage.slice(0, firstPage.indexOf('<script type="module">')));

const { server, url } = await serve([project, folder, `${PACKAGE}/examples`, PACKAGE]);
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
const [faults, log] = /** @type {string[][]} */ ([[], []]);
page.setDefaultTimeout(60_000);
page.on("pageerror", (error) => faults.push(String(error)));
page.on("console", (message) => {
  const text = message.text();
  (message.type() === "error" || /INVALID_|^libskel|^THREE\.(?!.*Context)/.test(text) ? faults : log).push(text);
});
afterEach(() => assert.deepEqual(faults.splice(0), []));

/** @param {string} path */
const open = (path) => page.goto(`${url}/${path}`);

/** Runs a function in the browser, on tests/stage.js.
 * @template T @param {(stage: typeof import("./stage.js").stage) => Promise<T>} play @returns {Promise<T>} */
async function onStage(play) {
  if (!page.url().endsWith("stage.html")) await open("stage.html");
  return page.evaluate(`import("./tests/stage.js").then(({ stage }) => (${play})(stage))`);
}

for (const name of /** @type {const} */ (["hero", "glass", "kick", "oddities", "showcase"])) baked(name);

test("the manual's first page plays the bundled character", async () => {
  await open("index.html");
  await page.waitForFunction("globalThis.hero?.position.z > 1");
  await page.evaluate("renderer.setAnimationLoop(null)");
  const picture = await page.locator("canvas").screenshot({ path: `${PACKAGE}/build/first-page.png` });
  const shares = await page.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(640, 480).getContext("2d"));
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, 640, 480);
    return [0, 1, 2].map(
      (k) => data.filter((_, i) => i % 4 === 0 && data[i + k] > 20 + data[i + ((k + 2) % 3)]).length / (640 * 480),
    );
  }, Array.from(picture));
  // Only its texture has colours: a red scarf, a green coat and a blue hat.
  assert.ok(
    shares.every((share) => share > 0.002 && share < 0.2),
    String(shares),
  );
});

test("the rest of the manual runs", async () => {
  await open("manual.html");
  if (!log.includes("hit end")) await page.waitForEvent("console", (message) => message.text() === "hit end");
  assert.deepEqual(
    log.filter((line) => /^(move|hit)/.test(line)),
    ["move false", "hit begin", "hit end"],
  );
  if (!log.includes("read")) await page.waitForEvent("console", (message) => message.text() === "read");
});

test("the GPU draws the triangles that the native `skel` poses", async () => {
  skel("pose", baked("hero"), "--clip", "attack", "--time", "0.45", "-o", `${folder}/hero.obj`);
  const { covered, different } = await onStage(({ compareWithObj }) => compareWithObj("hero", "attack", 0.45));
  assert.ok(covered > 5000 && different < covered / 500, `${different} of ${covered}`);
});

test("glTF's materials look as three.js's own loader has them, and COLLADA's much alike", async () => {
  skel("convert", `${ROOT}/fixtures/showcase.dae`, "-o", `${folder}/converted.glb`);
  skel("bake", `${folder}/converted.glb`, "-o", `${folder}/converted.skel`);
  const results = await onStage(async ({ compareWithGltf }) => [
    await compareWithGltf("converted", "converted.glb", 4),
    await compareWithGltf("showcase", "converted.glb", 16),
  ]);
  for (const { covered, different } of results)
    assert.ok(covered > 5000 && different < covered / 200, `${different} of ${covered}`);
});

test("glass lets light through", async () => {
  const shares = await onStage(async ({ THREE, load }) =>
    (await load("glass")).model.surfaces.map(
      ({ material }) => material instanceof THREE.MeshPhysicalMaterial && material.transmission,
    ),
  );
  assert.deepEqual(shares, [false, 0.75, 0.75]);
});

test("each character has its own morphs, influences, parts, colour and place", async () => {
  const seen = await onStage(async ({ THREE, load, colorsAt }) => {
    const { crowd, one, scene } = await load("oddities");
    const points = [
      [0.5, 0.5],
      [1.5, 1.5],
      [-1.5, 0.5],
      [0.5, -1.5],
    ];
    const atRest = colorsAt(scene, ...points);
    one.player.play("rise", { repeat: "once" }).show("mirror", false);
    const hidden = Array.from({ length: 300 }, () => Object.assign(crowd.spawn(), { visible: false }));
    const other = crowd.spawn();
    const cart = new THREE.Group().add(other);
    scene.add(cart);
    other.color.setScalar(0.5);
    other.player.setTrack("square.wide", 1);
    crowd.update(1);
    hidden[0].dispose();
    cart.position.set(-4, -4, 0);
    const later = colorsAt(scene, ...points, [-2.5, -3.5]);
    one.visible = false;
    return [atRest, later, colorsAt(scene, [1.5, 1.5], [-2.5, -3.5])];
  });
  assert.deepEqual(seen, [
    ["200", "000", "010", "000"],
    ["000", "200", "000", "010", "100"],
    ["000", "100"],
  ]);
});

test("shadows, other materials, nodes, rays and bounds follow the pose", async () => {
  const seen = await onStage(async ({ THREE, load, colorsAt }) => {
    const { crowd, one, scene } = await load("oddities");
    const wall = new THREE.Mesh(new THREE.PlaneGeometry(8, 8).translate(0, 0, -2), new THREE.MeshLambertMaterial());
    const sun = new THREE.DirectionalLight(0xffffff, Math.PI * Math.SQRT2);
    sun.position.set(0, 10, 10);
    sun.castShadow = wall.receiveShadow = crowd.castShadow = true;
    scene.add(wall, sun);
    for (const mesh of crowd.meshes)
      mesh.material = new THREE.MeshLambertMaterial({ color: 0x0000ff, side: THREE.DoubleSide });
    const tip = one.node("joint5");
    one.position.x = 1;
    one.player.play("rise", { repeat: "once" });
    crowd.update(1);
    const colors = colorsAt(scene, [2.5, 1.5], [2.5, -0.5], [1.5, 0.5]);
    const hitsAt = (/** @type {number} */ y) =>
      new THREE.Raycaster(new THREE.Vector3(2.6, y, 5), new THREE.Vector3(0, 0, -1))
        .intersectObject(crowd)
        .map(({ object, distance }) => [object === one, distance]);
    const rounded = (/** @type {import("three").Vector3} */ v) => v.toArray().map((x) => Math.round(100 * x) / 100 + 0);
    const places = [
      tip.getWorldPosition(new THREE.Vector3()),
      new THREE.Box3().setFromObject(crowd).min,
      one.getBounds().min,
    ];
    return { colors, hits: [hitsAt(1.5), hitsAt(0.5)], places: places.map(rounded) };
  });
  assert.deepEqual(seen, {
    colors: ["002", "000", "222"],
    hits: [[[true, 5]], []],
    places: [
      [1, 6.25, 0],
      [-1, -2, 0],
      [-1, -2, 0],
    ],
  });
});

test("a culled character plays on, and comes into sight in its pose", async () => {
  const seen = await onStage(async ({ THREE, camera, load, colorsAt }) => {
    const { crowd, one, scene } = await load("oddities");
    const tip = one.node("joint5");
    crowd.spawn().position.set(5, 2, 0);
    crowd.cullBy(camera);
    one.position.x = 20;
    one.player.play("rise", { repeat: "once" });
    crowd.update(1);
    const whileAway = crowd.crowd.posedCount;
    one.position.x = 0;
    const colors = colorsAt(scene, [1.5, 1.5], [3.5, 2.5]);
    return [whileAway, colors, new THREE.Vector3().setFromMatrixPosition(tip.matrixWorld).y.toFixed(2)];
  });
  assert.deepEqual(seen, [1, ["200", "010"], "6.25"]);
});

test("root motion moves a character as it moves its player, under any parent", async () => {
  const { apart, heading, heard } = await onStage(async ({ THREE, load }) => {
    const { crowd, one } = await load("hero");
    /** @type {string[]} */
    const heard = [];
    crowd.addEventListener("event", ({ name, edge, character }) => heard.push(`${name} ${edge} ${character === one}`));
    crowd.position.set(3, 0, 1);
    crowd.rotation.y = 1;
    one.scale.setScalar(2);
    one.rotation.y = 0.5;
    one.player.set("turn", 1).set("attack");
    let apart = 0;
    for (let frame = 0; frame < 120; frame++) {
      if (frame === 1) one.player.set("turn", 0);
      if (frame === 90) one.player.set("z", 2);
      crowd.update(1 / 60);
      one.updateWorldMatrix(true, false);
      const place = one.player.getPlace(new THREE.Matrix4().elements);
      apart = Math.max(apart, ...place.map((value, i) => Math.abs(value - one.matrixWorld.elements[i])));
    }
    return { apart, heading: one.rotation.y, heard };
  });
  assert.ok(apart < 1e-5 && Math.abs(heading - 0.5 - Math.PI / 2) < 0.05, `${apart} ${heading}`);
  assert.deepEqual(heard, ["hit begin true", "hit end true"]);
});

test("a lost context is drawn again, and disposing frees everything", async () => {
  const { colors, held } = await onStage(async ({ libskel, renderer, load, colorsAt, draw }) => {
    const holding = () => [libskel.memoryInUse(), renderer.info.memory.geometries, renderer.info.memory.textures];
    const { crowd, one, scene } = await load("oddities");
    one.player.play("rise", { repeat: "once" });
    crowd.update(1);
    draw(scene);
    for (const change of /** @type {const} */ (["Loss", "Restore"])) {
      const event = change === "Loss" ? "webglcontextlost" : "webglcontextrestored";
      const changed = new Promise((resume) => renderer.domElement.addEventListener(event, () => setTimeout(resume)));
      renderer[`forceContext${change}`]();
      await changed;
    }
    const colors = colorsAt(scene, [1.5, 1.5], [-1.5, 0.5]);
    const held = [];
    for (let turn = 0; turn < 2; turn++) {
      const more = await load("hero");
      for (let i = 0; i < 3; i++) {
        more.crowd.spawn().node("head");
        draw(more.scene);
      }
      more.crowd.dispose();
      more.model.dispose();
      held.push(holding());
    }
    return { colors, held };
  });
  assert.deepEqual(colors, ["200", "010"]);
  assert.deepEqual(held[1], held[0]);
});

test("the examples run, and the benchmark's two sides do the same work", async () => {
  bakeGaits(folder);
  await open("benchmark.html?count=100&rounds=1");
  const report = await page.locator("#done").innerText();
  assert.ok(Number(report.match(/agree to ([\d.]+) mm/)?.[1]) < 3, report);
  await open("crowd.html?count=3");
  // Only an animation loop changes the picture.
  const first = await page.locator("canvas").screenshot();
  await page.locator("canvas").click();
  for (let tries = 0; first.equals(await page.screenshot()); tries++) assert.ok(tries < 100);
});
