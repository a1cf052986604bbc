import { type Block, toVector, Workspace } from "@tunekit/linalg";
import { builtIn } from "@tunekit/options";
import { checkOutput } from "../check-output.js";
import { type SmoothingSimd, smoothingModule } from "../generated/smoothing.js";
import type { Distance } from "./distance.js";

/** A query in a workspace, and the buffers for its distances to column-major points. */
export interface DistanceBuffers {
  simd: SmoothingSimd;
  /** The number of values from one column of the points to the next. */
  stride: number;
  query: Block;
  /** The addresses of the scratch vectors. Each holds n values, and the first also holds a query. */
  scratch: number[];
  /** The addresses of the lookup tables for `tablePowers`. It is empty when there are few points. */
  powerTables: number[];
}

/** The vectorized form of a distance. */
export interface SimdDistance {
  /** Writes the query's distances to the n points that start at address `points`. */
  compute(buffers: DistanceBuffers, points: number, out: number, n: number): void;
  getScratchCount?(columnCount: number): number;
  /** The exponents for which it uses lookup tables. */
  tablePowers?: number[];
  /** It is nondecreasing in each |a − b|, so a bounding box gives a lower bound. */
  isMonotone?: boolean;
  /** It is a Minkowski distance, so the weights of a distant query depend only on its direction. */
  isNorm?: boolean;
}

const simdDistances = new WeakMap<Distance, SimdDistance>();

/** Filling a lookup table pays off from this many points. */
const MIN_TABLE_POINTS = 16;

/** Allocates the buffers with which `distance` processes up to `maxPoints` points at a time. */
export function createDistanceBuffers(
  workspace: Workspace,
  distance: SimdDistance,
  columnCount: number,
  stride: number,
  maxPoints: number,
): DistanceBuffers {
  const scratch = Array.from(
    { length: distance.getScratchCount?.(columnCount) ?? 0 },
    (_, k) =>
      workspace.allocateFloat64(k === 0 ? Math.max(maxPoints, columnCount) : maxPoints).address,
  );
  const simd = workspace.instantiate(smoothingModule);
  const powers = maxPoints >= MIN_TABLE_POINTS ? (distance.tablePowers ?? []) : [];
  const powerTables = powers.map((p) => {
    const { address } = workspace.allocateFloat64(simd.getPowerTableLength());
    simd.fillPowerTable(p, address);
    return address;
  });
  return { simd, stride, query: workspace.allocateFloat64(columnCount), scratch, powerTables };
}

/** Writes n zeros to `out`. `source` is the address of any n readable values. */
export function fillZeros(simd: SmoothingSimd, source: number, out: number, n: number): void {
  simd.markBelow(source, -Infinity, out, n);
}

/** Creates a built-in distance, whose `between` runs its SIMD form on one point. */
export function defineDistance(
  name: string,
  options: object,
  simdDistance: SimdDistance & Pick<Distance, "isCategorical">,
): Required<Distance> {
  function computeBetween(a: ArrayLike<number>, b: ArrayLike<number>): number {
    const query = toVector(`${name}.between: a`, a);
    const point = toVector(`${name}.between: b`, b, query.length);
    const workspace = Workspace.borrow(128 * query.length);
    const buffers = createDistanceBuffers(workspace, simdDistance, query.length, 1, 1);
    const { address } = workspace.allocateFloat64(point);
    const out = workspace.allocateFloat64(1);
    buffers.query.values.set(query);
    simdDistance.compute(buffers, address, out.address, 1);
    const [result] = out.values;
    workspace.release();
    return result;
  }
  const { isCategorical = false } = simdDistance;
  const distance = builtIn(name, options, { isCategorical, between: computeBetween });
  simdDistances.set(distance, simdDistance);
  return distance;
}

/** The SIMD form of a built-in distance, or a loop over `between` for any other. */
export function toSimdDistance(distance: Distance): SimdDistance {
  return (
    simdDistances.get(distance) ?? {
      compute({ simd, stride, query }, points, out, n) {
        const heap = new Float64Array(simd.memory.buffer);
        const queryCopy = query.values.slice();
        const point = new Float64Array(query.length);
        for (let i = 0, start = points / 8; i < n; i++, start++) {
          for (let j = 0; j < point.length; j++) point[j] = heap[start + j * stride];
          heap[out / 8 + i] = checkOutput("distance", distance, distance.between(queryCopy, point));
        }
      },
    }
  );
}
