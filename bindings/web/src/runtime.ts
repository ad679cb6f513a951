// The one instance of the WebAssembly module, its memory, and the ways into it. native/host.h is the other side.
import { type ErrorCode, SkelError } from "./error.js";
import type { Address, Exports } from "./exports.js";
import type { Point } from "./player.js";
import { COMMAND, type Command } from "./shared.js";
import { wasm } from "./wasm.js";

let exports: Exports;

/** Views of the memory. They are replaced when it grows, so none may be kept across a call. */
export const heap = { bytes: new Uint8Array(), words: new Int32Array(), floats: new Float32Array() };

function viewMemory(): void {
  const { buffer } = exports.memory;
  Object.assign(heap, {
    bytes: new Uint8Array(buffer),
    words: new Int32Array(buffer),
    floats: new Float32Array(buffer),
  });
}

const PAGE_BYTES = 1 << 16;

/** The module grows only by what it needs, and each time sets off the garbage collector. So this adds half again. */
function growFurther(): void {
  try {
    exports.memory.grow(Math.ceil(exports.memory.buffer.byteLength / PAGE_BYTES / 2));
  } catch {
    // Near the limit, it has what it asked for.
  }
  viewMemory();
}

/** A field of a struct. */
export const wordAt = (struct: Address, field: number): number => heap.words[(struct >> 2) + field];

export const floatsAt = (address: Address, count: number): Float32Array =>
  heap.floats.subarray(address >> 2, (address >> 2) + count);

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export const textAt = (address: Address): string =>
  decoder.decode(heap.bytes.subarray(address, heap.bytes.indexOf(0, address)));

// ---- Values that C tells ----

const begun: (Record<string, unknown> | unknown[])[] = [];

function tell<T>(key: Address, value: T): T {
  const within = begun[begun.length - 1];
  if (Array.isArray(within)) within.push(value);
  else within[textAt(key)] = value;
  return value;
}

/** The object whose fields `teller` tells. */
export function told<T>(teller: (module: Exports) => void): T {
  const module = call();
  const result = {};
  begun.splice(0, begun.length, result);
  teller(module);
  begun.length = 0;
  return result as T;
}

// ---- Calls back ----

/** For each crowd that has one, what finds the ground: its height, and then its normal. */
export const groundFinders = new Map<Address, (point: Point, reach: number) => number[] | null>();

let isCalledBack = false;
/** An exception must not pass through C, so it waits for the end of the update. */
const thrown: unknown[] = [];

function findGround(crowd: Address, x: number, y: number, z: number, reach: number, out: Address): boolean {
  isCalledBack = true;
  try {
    const ground = groundFinders.get(crowd)?.({ x, y, z }, reach);
    if (ground) heap.floats.set(ground, out >> 2);
    return !!ground;
  } catch (error) {
    if (!thrown.length) thrown.push(error);
    return false;
  } finally {
    isCalledBack = false;
  }
}

function forbidReentry(): void {
  if (isCalledBack)
    throw new SkelError("usage", "a crowd's `ground` is called within an update, and cannot use libskel");
}

const host = {
  find_ground: findGround,
  tell_object: (key: Address) => begun.push(tell(key, {})),
  tell_list: (key: Address) => begun.push(tell(key, [])),
  tell_end: () => begun.pop(),
  tell_number: (key: Address, value: number) => tell(key, value),
  tell_flag: (key: Address, value: number) => tell(key, value !== 0),
  tell_text: (key: Address, text: Address) => tell(key, text ? textAt(text) : null),
  tell_floats: (key: Address, at: Address, count: number) => tell(key, at ? floatsAt(at, count).slice() : null),
  tell_words: (key: Address, at: Address, count: number) =>
    tell(key, new Uint32Array(heap.bytes.buffer, at, count).slice()),
  tell_bytes: (key: Address, at: Address, count: number) => tell(key, at ? heap.bytes.slice(at, at + count) : null),
  broken_contract(condition: Address, within: Address): never {
    throw new SkelError("usage", `${textAt(within)} needs ${textAt(condition)}`);
  },
};

// ---- Starting ----

let starting: Promise<void> | undefined;

async function instantiate(): Promise<void> {
  const text = atob(wasm);
  const code = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const imports = { host, env: { emscripten_notify_memory_growth: growFurther } };
  try {
    exports = (await WebAssembly.instantiate(code, imports)).instance.exports as unknown as Exports;
  } catch (cause) {
    const needs = "it needs SIMD, and 'wasm-unsafe-eval' under a content security policy";
    throw new SkelError("usage", `WebAssembly could not start; ${needs} (${String(cause)})`, { cause });
  }
  viewMemory();
  exports._initialize();
}

export const start = (): Promise<void> => (starting ??= instantiate());

// ---- Calls ----

const MOST_COMMANDS = 1 << 17;
const queue = { address: 0, count: 0, capacity: 0 };

/** The module, once it has obeyed what is in the queue. */
export function call(): Exports {
  forbidReentry();
  if (queue.count) obey();
  return exports;
}

/** Empties the queue, and returns whether the last command could be obeyed. */
export function obey(): boolean {
  forbidReentry();
  const { count } = queue;
  queue.count = 0;
  return exports.web_obey(queue.address, count) !== 0;
}

/** Asks something of a player, with no call until the next one. */
export function enqueue(player: Address, kind: Command, index: number, value: number, target?: Point | null): void {
  if (queue.count === queue.capacity) {
    const capacity = Math.min(2 * queue.capacity + 256, MOST_COMMANDS);
    const address = allocate(4 * COMMAND.size * capacity);
    exports.free(queue.address);
    Object.assign(queue, { address, capacity });
  }
  const at = (queue.address >> 2) + COMMAND.size * queue.count++;
  const { words, floats } = heap;
  words[at + COMMAND.player] = player;
  words[at + COMMAND.kind] = kind;
  words[at + COMMAND.index] = index;
  floats[at + COMMAND.value] = value;
  floats[at + COMMAND.target] = target?.x ?? Number.NaN;
  floats[at + COMMAND.target + 1] = target?.y ?? 0;
  floats[at + COMMAND.target + 2] = target?.z ?? 0;
}

/** The one call of a frame, which takes the queue along. */
export function update(crowd: Address, seconds: number): void {
  forbidReentry();
  const { count } = queue;
  queue.count = 0;
  checked(exports.web_crowd_update(crowd, seconds, queue.address, count));
  if (thrown.length) throw thrown.pop();
}

/** Returns the result of a call, or throws its error if that is NULL or false. */
export function checked(result: number, about?: string): number {
  if (result) return result;
  const { code, message } = told<{ code: ErrorCode; message: string }>((module) => module.web_tell_error());
  throw new SkelError(code, about ? `${about}: ${message}` : message);
}

// ---- Memory ----

/** The bytes that assets, crowds and players have in WebAssembly's memory. Only `dispose` gives them back. */
export const memoryInUse = (): number => (exports ? call().web_memory_in_use() : 0);

/** A zeroed block, which is the caller's to free. */
export const allocate = (size: number): Address => checked(call().web_block(size));

export function copyIn(view: ArrayBufferView): Address {
  const address = allocate(view.byteLength);
  heap.bytes.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), address);
  return address;
}

export function copyText(text: string): Address {
  if (text.includes("\0")) throw new SkelError("usage", `the name ${JSON.stringify(text)} has a NUL in it`);
  return copyIn(encoder.encode(`${text}\0`));
}

/** Copies a text or an array into the module's memory, or with a number makes room for that many bytes. */
export type Lend = (value: string | ArrayBufferView | number) => Address;

/** Runs `use`, and then frees all that it has lent. */
export function lending<T>(use: (lend: Lend, module: Exports) => T): T {
  const blocks: Address[] = [];
  const lend: Lend = (value) => {
    const address =
      typeof value === "string" ? copyText(value) : typeof value === "number" ? allocate(value) : copyIn(value);
    blocks.push(address);
    return address;
  };
  try {
    return use(lend, call());
  } finally {
    for (const block of blocks) exports.free(block);
  }
}
