/** The WebAssembly module in base 64, which the build writes. Held as text, it needs nothing of a bundler or server. */
export declare const wasm: string;
