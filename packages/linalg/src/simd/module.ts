import { TunekitError } from "../checks/errors.js";

/** A Wasm module that `scripts/build-wasm.js` generates from a directory of AssemblyScript. */
export interface SimdModule<Exports> {
  /** Hex keeps repeated byte sequences aligned, so it compresses better than base64. */
  readonly hex: string;
  /** Set on first use. */
  compiled?: WebAssembly.Module;
  /** Never set: it carries the type of the module's exports. */
  readonly exports?: Exports;
}

/** Compiles `module` on first use in this thread, and caches the result. */
export function compileModule(module: SimdModule<unknown>): WebAssembly.Module {
  try {
    module.compiled ??= new WebAssembly.Module(Uint8Array.fromHex(module.hex));
    return module.compiled;
  } catch (cause) {
    throw new TunekitError(
      "wasm_unavailable",
      "tunekit needs WebAssembly with SIMD, and this runtime refused to compile it. In a browser, add 'wasm-unsafe-eval' to the content security policy's script-src. In Node, run without --jitless.",
      { cause },
    );
  }
}
