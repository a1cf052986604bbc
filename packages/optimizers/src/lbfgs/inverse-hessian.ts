import { compileModule, norm } from "@tunekit/linalg";
import type { Point } from "../cached-objective.js";
import { type TwoLoopSimd, twoLoopModule } from "../generated/two-loop.js";

/** A step s and its change of gradient y, normalized so that no product overflows. */
interface CorrectionPair {
  s: Float64Array;
  y: Float64Array;
  /** ‖s‖ / ‖y‖ before normalization. */
  normRatio: number;
  /** s·y over the free coordinates. */
  product: number;
}

/** A pair whose vectors have a smaller cosine than this gives no reliable curvature. */
const MIN_COSINE = 1e-10;
const WASM_PAGE_BYTES = 65_536;

/** The last run's Wasm instance. A `Workspace` would add linalg's module to each bundle. */
let idleInstance: WeakRef<TwoLoopSimd> | undefined;

/** The limited-memory BFGS approximation of the inverse Hessian (Nocedal, 1980). */
export class InverseHessian {
  readonly #simd: TwoLoopSimd;
  readonly #pairs: CorrectionPair[] = [];
  /** Unused vectors in Wasm memory. */
  readonly #spareVectors: Float64Array[];
  /** 1 for each coordinate without an active bound, and 0 for the others. */
  readonly #freeMask: Float64Array;
  /** The vector that the two-loop recursion updates. */
  readonly #q: Float64Array;
  /** The distance between vectors in bytes. They are padded with zeros to whole SIMD lanes. */
  readonly #stride: number;
  /** A diagonal preconditioner: the pairs are in the coordinates x / scales. */
  #scales?: Float64Array;

  constructor(pairCount: number, dimension: number) {
    this.#stride = 16 * Math.ceil(dimension / 2);
    const length = 2 * pairCount + 4;
    const byteLength = length * this.#stride;
    let simd = idleInstance?.deref();
    idleInstance = undefined;
    if (!simd || simd.memory.buffer.byteLength < byteLength) {
      const module = compileModule(twoLoopModule);
      const memory = new WebAssembly.Memory({ initial: Math.ceil(byteLength / WASM_PAGE_BYTES) });
      const { exports } = new WebAssembly.Instance(module, { env: { memory } });
      simd = exports as unknown as TwoLoopSimd;
    }
    const { buffer } = simd.memory;
    new Uint8Array(buffer).fill(0, 0, byteLength);
    this.#simd = simd;
    [this.#q, this.#freeMask, ...this.#spareVectors] = Array.from(
      { length },
      (_, k) => new Float64Array(buffer, k * this.#stride, dimension),
    );
  }

  /** Offers the memory to the next run. No method may be called afterward. */
  release(): void {
    idleInstance = new WeakRef(this.#simd);
  }

  /** Adds the correction pair of the step between two points. */
  update({ x: previousX, grad: previousGrad }: Point, { x, grad }: Point): void {
    const [s, y] = this.#spareVectors;
    const scales = this.#scales;
    const n = x.length;
    for (let i = 0; i < n; i++) {
      s[i] = x[i] - previousX[i];
      y[i] = grad[i] - previousGrad[i];
    }
    for (let i = 0; scales && i < n; i++) {
      s[i] /= scales[i];
      y[i] *= scales[i];
    }
    const sFactor = 1 / norm(s);
    const yFactor = 1 / norm(y);
    this.#scaleAndDot(s, sFactor, s);
    if (!(this.#scaleAndDot(y, yFactor, s) > MIN_COSINE)) return;
    this.#spareVectors.splice(0, 2);
    this.#pairs.push({ s, y, normRatio: yFactor / sFactor, product: this.#dotFree(s, y) });
    if (this.#spareVectors.length === 0) this.#discardPairs(1);
  }

  /** Discards the pairs. `scales` sets the initial inverse Hessian to diag(scales²). */
  reset(scales = this.#scales): void {
    this.#discardPairs(Infinity);
    this.#scales = scales;
  }

  /**
   * The quasi-Newton step in the free coordinates, by the two-loop recursion, or `undefined` if no
   * curvature is known. The next call of any method overwrites it.
   */
  computeStep(point: Point): Float64Array | undefined {
    this.#updateFreeMask(point);
    const scales = this.#scales;
    const pairs = this.#pairs.filter(({ product }) => product > MIN_COSINE);
    const latest = pairs.at(-1);
    if (!latest) return scales?.map((scale, i) => -scale * (scale * point.projected[i]));

    // The initial matrix is γI with γ = s·y / y·y. The recursion computes the step divided by −γ.
    const gamma = (latest.normRatio * latest.product) / this.#dotFree(latest.y, latest.y);
    const q = this.#q;
    const n = q.length;
    q.set(point.projected);
    for (let i = 0; scales && i < n; i++) q[i] *= scales[i];
    let dot = this.#scaleAndDot(q, 1, latest.s);
    const alphas = new Float64Array(pairs.length);
    for (let k = pairs.length - 1; k >= 0; k--) {
      alphas[k] = dot / pairs[k].product;
      dot = this.#addAndDot(q, -alphas[k], pairs[k].y, pairs[k - 1]?.s ?? pairs[0].y);
    }
    for (const [k, { s, normRatio, product }] of pairs.entries()) {
      const factor = (normRatio / gamma) * alphas[k] - dot / product;
      dot = this.#addAndDot(q, factor, s, pairs[k + 1]?.y ?? s);
    }
    this.#scaleAndDot(q, -gamma, q);
    for (let i = 0; scales && i < n; i++) q[i] *= scales[i];
    return q;
  }

  #discardPairs(count: number): void {
    for (const { s, y } of this.#pairs.splice(0, count)) this.#spareVectors.push(s, y);
  }

  /** Marks the coordinates that are free at a point, and updates the pairs' products to match. */
  #updateFreeMask({ grad, projected }: Point): void {
    const mask = this.#freeMask;
    for (let i = 0, n = mask.length; i < n; i++) {
      const change = +(projected[i] === grad[i]) - mask[i];
      if (change === 0) continue;
      for (const pair of this.#pairs) pair.product += change * pair.s[i] * pair.y[i];
      mask[i] += change;
    }
  }

  /** Sets a to `scale`·a, plus `factor`·b in the free coordinates, and returns a·c. */
  #addAndDot(a: Float64Array, factor: number, b: Float64Array, c: Float64Array, scale = 1): number {
    const mask = this.#freeMask.byteOffset;
    const { addScaledAndDot: apply } = this.#simd;
    return apply(a.byteOffset, scale, mask, factor, b.byteOffset, c.byteOffset, this.#stride);
  }

  /** Multiplies `a` by `scale` in place, and returns a·b. */
  #scaleAndDot(a: Float64Array, scale: number, b: Float64Array): number {
    return this.#addAndDot(a, 0, this.#freeMask, b, scale);
  }

  /** a·b over the free coordinates. It overwrites q. */
  #dotFree(a: Float64Array, b: Float64Array): number {
    return this.#addAndDot(this.#q.fill(0), 1, a, b);
  }
}
