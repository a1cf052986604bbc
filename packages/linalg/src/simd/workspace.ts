import { TunekitError } from "../checks/errors.js";
import { type CoreSimd, coreModule } from "../generated/core.js";
import { compileModule, type SimdModule } from "./module.js";

/** The Wasm SIMD functions of `assembly/core/`. They do not validate addresses or lengths. */
export type SimdFunctions = CoreSimd;

/** The capacity limit of one {@link Workspace}: Wasm's 4 GiB, less 1 MiB for padding. */
const MAX_WORKSPACE_BYTES = 2 ** 32 - 2 ** 20;

const PAGE_BYTES = 65_536;
/** Blocks start on a cache line. */
const ALIGNMENT = 64;
/** A primitive may read, but never write, this far past the end of a block. */
const OVERREAD_BYTES = 64;
/** The core module's static data is below this address. */
const FIRST_ADDRESS = PAGE_BYTES / 4;
/** Added to the requested size, for static data, alignment and small scratch blocks. */
const OVERHEAD_BYTES = 4 * PAGE_BYTES;

/** Covers most short computations, so that they can all reuse the same workspaces. */
const MIN_BORROWED_BYTES = 2 ** 22;
/** The free list retains at most `MAX_FREE_COUNT` workspaces of this size: 128 MiB in all. */
const MAX_FREE_BYTES = 2 ** 25;
const MAX_FREE_COUNT = 4;

type TypedArray = Float64Array | Float32Array | Int32Array | Uint8Array;
interface TypedArrayConstructor<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const freeList: Workspace[] = [];
/** The last released workspace too large for the free list, reusable until garbage collection. */
let lastLargeWorkspace: WeakRef<Workspace> | undefined;

function checkSize(bytes: number): void {
  if (bytes <= MAX_WORKSPACE_BYTES) return;
  const gibibytes = (bytes / 2 ** 30).toFixed(1);
  const message = `This job needs ${gibibytes} GiB of Wasm memory, which holds under 4 GiB.`;
  throw new TunekitError("too_large", message);
}

/** Runs `allocate`, and converts the engine's out-of-memory error to a typed one. */
function requestMemory<T>(bytes: number, allocate: () => T): T {
  try {
    return allocate();
  } catch (cause) {
    const message = `The runtime could not allocate ${Math.ceil(bytes / 2 ** 20)} MiB of Wasm memory. Use less data, fewer threads or fewer concurrent fits.`;
    throw new TunekitError("too_large", message, { cause });
  }
}

/** A typed array allocated in a {@link Workspace}. */
export class Block<T extends TypedArray = Float64Array> {
  /** The byte address of the first value, for primitives. */
  readonly address: number;
  readonly length: number;
  readonly #memory: WebAssembly.Memory;
  readonly #type: TypedArrayConstructor<T>;
  #view: T;

  constructor(
    memory: WebAssembly.Memory,
    type: TypedArrayConstructor<T>,
    address: number,
    length: number,
  ) {
    this.address = address;
    this.length = length;
    this.#memory = memory;
    this.#type = type;
    this.#view = new type(memory.buffer, address, length);
  }

  /** A view of the values. Memory growth detaches it, so read it again after any allocation. */
  get values(): T {
    if (this.#view.length !== this.length) {
      this.#view = new this.#type(this.#memory.buffer, this.address, this.length);
    }
    return this.#view;
  }

  /** The byte address of value `index`. */
  getAddress(index: number): number {
    return this.address + index * this.#type.BYTES_PER_ELEMENT;
  }
}

/**
 * A Wasm instance and its memory, with a bump allocator. Keep data here between calls, because a
 * copy per call cancels the gain from SIMD. It is garbage-collected like any object.
 */
export class Workspace {
  readonly simd: SimdFunctions;
  readonly #instances = new Map<SimdModule<unknown>, unknown>();
  #nextAddress = FIRST_ADDRESS;
  /** Bytes at or above this address have never been allocated, so they are still zero. */
  #highWaterMark = FIRST_ADDRESS;

  /**
   * Reserves `bytes`. Reserve enough: the first growth of any Wasm memory makes V8 add detachment
   * checks to every typed array access in the process.
   */
  constructor(bytes = 0) {
    const compiled = compileModule(coreModule);
    checkSize(FIRST_ADDRESS + bytes);
    const initial = Math.ceil((bytes + OVERHEAD_BYTES) / PAGE_BYTES);
    const memory = requestMemory(bytes, () => new WebAssembly.Memory({ initial }));
    const instance = new WebAssembly.Instance(compiled, { env: { memory } });
    this.simd = instance.exports as unknown as SimdFunctions;
  }

  /** Returns the functions of `module` and of {@link simd}, bound to this memory. It is cached. */
  instantiate<Exports>(module: SimdModule<Exports>): Exports {
    return this.#instances.getOrInsertComputed(module, () => ({
      ...this.simd,
      ...new WebAssembly.Instance(compileModule(module), { env: this.simd }).exports,
    })) as Exports;
  }

  /**
   * Returns an empty workspace of at least `bytes`, from the free list if possible. A new instance
   * incurs page faults, and its calls are slow until V8 has optimized each call site.
   */
  static borrow(bytes = 0): Workspace {
    const requiredBytes = FIRST_ADDRESS + bytes + OVERREAD_BYTES;
    const index = freeList.findIndex((workspace) => workspace.#capacity >= requiredBytes);
    if (index >= 0) return freeList.splice(index, 1)[0];
    const large = 2 * requiredBytes > MAX_FREE_BYTES ? lastLargeWorkspace?.deref() : undefined;
    if (large && large.#capacity >= requiredBytes && large.#capacity <= 2 * requiredBytes) {
      lastLargeWorkspace = undefined;
      return large;
    }
    // Untouched pages use no physical memory, and the extra capacity allows more reuse.
    return new Workspace(Math.max(bytes, MIN_BORROWED_BYTES));
  }

  /** Adds this workspace to the free list, which invalidates its blocks. Calling it is optional. */
  release(): void {
    this.#nextAddress = FIRST_ADDRESS;
    if (this.#capacity > MAX_FREE_BYTES) lastLargeWorkspace = new WeakRef(this);
    else if (!freeList.includes(this)) freeList.unshift(this);
    freeList.length = Math.min(freeList.length, MAX_FREE_COUNT);
  }

  get #capacity(): number {
    return this.simd.memory.buffer.byteLength;
  }

  /** Allocates a zero-filled block of `length` values. */
  allocate<T extends TypedArray>(type: TypedArrayConstructor<T>, length: number): Block<T> {
    const highWaterMark = this.#highWaterMark;
    const address = this.allocateBytes(length * type.BYTES_PER_ELEMENT);
    const block = new Block(this.simd.memory, type, address, length);
    if (address < highWaterMark) block.values.fill(0);
    return block;
  }

  /** Allocates `bytes` of uninitialized memory, and returns the address. */
  allocateBytes(bytes: number): number {
    const address = this.#nextAddress;
    const end = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    this.#ensureCapacity(end);
    this.#nextAddress = end;
    this.#highWaterMark = Math.max(this.#highWaterMark, end);
    return address;
  }

  /** Allocates `source` f64 zeros, or a copy of `source`, which must not be in this memory. */
  allocateFloat64(source: number | ArrayLike<number>): Block {
    return this.#createBlock(Float64Array, source);
  }

  /** Allocates `source` i32 zeros, or a copy of `source`, which must not be in this memory. */
  allocateInt32(source: number | ArrayLike<number>): Block<Int32Array> {
    return this.#createBlock(Int32Array, source);
  }

  /** Runs the synchronous `callback`, then frees every block that it allocated. */
  withScratch<T>(callback: () => T): T {
    const savedAddress = this.#nextAddress;
    try {
      return callback();
    } finally {
      this.#nextAddress = savedAddress;
    }
  }

  #createBlock<T extends TypedArray>(
    type: TypedArrayConstructor<T>,
    source: number | ArrayLike<number>,
  ): Block<T> {
    if (typeof source === "number") return this.allocate(type, source);
    const address = this.allocateBytes(source.length * type.BYTES_PER_ELEMENT);
    const block = new Block(this.simd.memory, type, address, source.length);
    block.values.set(source);
    return block;
  }

  #ensureCapacity(bytes: number): void {
    const size = this.#capacity;
    if (bytes + OVERREAD_BYTES <= size) return;
    checkSize(bytes);
    const target = Math.max(bytes + OVERREAD_BYTES, Math.min(2 * size, MAX_WORKSPACE_BYTES));
    requestMemory(target, () => this.simd.memory.grow(Math.ceil((target - size) / PAGE_BYTES)));
  }
}
