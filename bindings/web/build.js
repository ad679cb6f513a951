// Builds dist/. SKEL_WASM_BUILD may name a build folder of the WebAssembly toolchain, whose runtime is then reused.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const root = resolve("../..");
const folder = resolve(process.env.SKEL_WASM_BUILD ?? "build/wasm");

/** npm reads the standard output of a script. @param {string} program @param {string[]} words */
function run(program, ...words) {
  // Only the Node that Debian builds looks there by itself for the modules that Emscripten uses.
  execFileSync(program, words, { stdio: ["ignore", 2, 2], env: { NODE_PATH: "/usr/share/nodejs", ...process.env } });
}

if (!existsSync(`${folder}/bindings/web/cmake_install.cmake`)) {
  const off = ["BUILD_IMPORT", "BUILD_GL", "INSTALL"].map((option) => `-DSKEL_${option}=OFF`);
  run("cmake", "-S", root, "-B", folder, "--toolchain", `${root}/cmake/toolchains/wasm.cmake`, ...off);
}
run("cmake", "--build", folder, "--target", "skel_web", "--parallel", String(availableParallelism()));

rmSync("dist", { recursive: true, force: true });
run("node", "node_modules/typescript/bin/tsc");
const module = readFileSync(`${folder}/bin/skel_web.wasm`);
writeFileSync("dist/wasm.js", `export const wasm = "${module.toString("base64")}";\n`);
copyFileSync(`${root}/LICENSE`, "LICENSE");
