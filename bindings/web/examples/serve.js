// Serves some folders on this machine alone. Run by itself, it bakes the bundled character and serves the examples.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = resolve(PACKAGE, "../..");

export const SKEL = resolve(process.env.SKEL ?? `${ROOT}/build/bin/skel`);

/** @param {string[]} words */
export const skel = (...words) => execFileSync(SKEL, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

// With these, a page's clock counts in microseconds.
const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** A file comes from the first folder that has it. @param {string[]} folders */
export async function serve(folders, port = 0) {
  const server = createServer(async (request, response) => {
    // A URL's path has no "..", and nothing here decodes one.
    const path = new URL(`http://localhost/${request.url}`).pathname;
    for (const folder of folders) {
      const bytes = await readFile(join(folder, path)).catch(() => null);
      const type = TYPES[extname(path)] ?? "application/octet-stream";
      if (bytes) return response.writeHead(200, { "Content-Type": type, ...ISOLATED }).end(bytes);
    }
    return response.writeHead(path.endsWith("favicon.ico") ? 204 : 404).end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}` };
}

/** Makes the benchmark's model, in both forms. @param {string} folder */
export function bakeGaits(folder) {
  const gaits = ["character", "walk", "run"].map((name) => `${ROOT}/fixtures/character/${name}.dae`);
  skel("convert", ...gaits, "-o", `${folder}/gaits.glb`);
  skel("bake", `${folder}/gaits.glb`, "-o", `${folder}/gaits.skel`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const models = `${PACKAGE}/build/models`;
  mkdirSync(models, { recursive: true });
  skel("bake", `${ROOT}/examples/game/hero.json`, "-o", `${models}/hero.skel`);
  bakeGaits(models);
  const { url } = await serve([`${PACKAGE}/examples`, models, PACKAGE], 8000);
  console.log(`${url}/crowd.html\n${url}/benchmark.html`);
}
