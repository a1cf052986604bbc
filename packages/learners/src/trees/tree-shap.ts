// Path-dependent TreeSHAP (Lundberg et al., 2020), in time proportional to nodes × depth.
//
// On the path to a leaf, let z be the product of a player's cover ratios, and o be 1 if the row
// follows all of that player's splits, or else 0. The leaf adds to the Shapley value of player i
//   value · (oᵢ − zᵢ) · ∫₀¹ ∏_{j ≠ i} (zⱼ + (oⱼ − zⱼ)·t) dt.
// The integrand is a polynomial, so Gauss–Legendre quadrature is exact. One pass down the tree builds
// the products at each quadrature point, and one pass up sums them over the leaves.
import type { Matrix } from "@tunekit/linalg";
import { computeCovers, resolveMissingDirections, type Tree } from "./tree.js";

/** Points in (0, 1) and their weights. */
interface Quadrature {
  points: Float64Array;
  weights: Float64Array;
}

/** The cases of an edge: its player's o was 0 above it, becomes 0 at it, or stays 1. */
const CASE_COUNT = 3;

/** From the initial estimate below, Newton's method reaches full precision in this many steps. */
const NEWTON_STEP_COUNT = 6;

const quadratures = new Map<number, Quadrature>();

/** Computes the Gauss–Legendre rule that integrates polynomials of degree below 2·`count` exactly. */
function computeQuadrature(count: number): Quadrature {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let q = 0; q < count; q++) {
    let x = Math.cos((Math.PI * (q + 0.75)) / (count + 0.5));
    for (let step = 0; step < NEWTON_STEP_COUNT; step++) {
      let [previous, value] = [1, x];
      for (let n = 2; n <= count; n++) {
        [previous, value] = [value, ((2 * n - 1) * x * value - (n - 1) * previous) / n];
      }
      const slope = (count * (previous - x * value)) / (1 - x * x);
      weights[q] = 1 / ((1 - x * x) * slope * slope);
      x -= value / slope;
    }
    points[q] = (1 + x) / 2;
  }
  return { points, weights };
}

/** A tree's mean prediction over its training rows. `getLeafValue` decodes a leaf's entry of `values`. */
export function computeTreeMean(
  { columns, values, leafCounts = new Uint8Array() }: Tree,
  getLeafValue: (value: number) => number,
): number {
  let [sum, rowCount] = [0, 0];
  for (let node = 0, leaf = 0; node < columns.length; node++) {
    if (columns[node] > 0) continue;
    sum += leafCounts[leaf] * getLeafValue(values[node]);
    rowCount += leafCounts[leaf++];
  }
  return sum / rowCount;
}

/** Computes the Shapley values of one tree's predictions. The tree must have `leafCounts`. */
export class TreeExplainer {
  readonly #tree: Tree;
  /** The node of each split. The children of split k are nodes 2k + 1 and 2k + 2. */
  readonly #splitNodes: number[] = [];
  readonly #splitPlayers: number[] = [];
  /** For each split: the nearest node on its path that a split of the same player leads to, or 0. */
  readonly #previousNodes: number[] = [];
  readonly #pointCount: number;
  /** By node, case and point: the factor by which the edge into the node changes the product. */
  readonly #factors: Float64Array;
  /** In the same layout: the weight of the leaves' sum in the value of that edge's player. */
  readonly #weights: Float64Array;

  /** `players` gives the player of each column. */
  constructor(tree: Tree, players: Int32Array, getLeafValue: (value: number) => number) {
    const { columns, values } = tree;
    const covers = computeCovers(tree) as Float64Array;
    const playerCounts = new Int32Array(columns.length);
    const getParentSplit = (node: number): number => (node - 1) >> 1;
    this.#tree = tree;
    for (let node = 0; node < columns.length; node++) {
      if (columns[node] === 0) continue;
      const player = players[columns[node] - 1];
      let previous = node;
      while (previous > 0 && this.#splitPlayers[getParentSplit(previous)] !== player) {
        previous = this.#splitNodes[getParentSplit(previous)];
      }
      const left = 2 * this.#splitNodes.length + 1;
      playerCounts.fill(playerCounts[node] + Number(previous === 0), left, left + 2);
      this.#splitNodes.push(node);
      this.#splitPlayers.push(player);
      this.#previousNodes.push(previous);
    }

    const count = Math.ceil(playerCounts.reduce((a, b) => Math.max(a, b)) / 2);
    const { points, weights } = quadratures.getOrInsertComputed(count, computeQuadrature);
    const fractions = new Float64Array(columns.length).fill(1);
    const mean = computeTreeMean(tree, getLeafValue);
    this.#pointCount = count;
    this.#factors = new Float64Array(columns.length * CASE_COUNT * count);
    this.#weights = new Float64Array(this.#factors.length);
    for (let node = 1; node < columns.length; node++) {
      const split = getParentSplit(node);
      const parentCover = covers[this.#splitNodes[split]];
      const ratio = parentCover > 0 ? covers[node] / parentCover : 0.5;
      const previousZ = fractions[this.#previousNodes[split]];
      const z = previousZ * ratio;
      fractions[node] = z;
      // Centering the leaves changes no Shapley value, and avoids cancellation.
      const scale = columns[node] > 0 ? 1 : getLeafValue(values[node]) - mean;
      for (let q = 0, index = node * CASE_COUNT * count; q < count; q++, index++) {
        const t = points[q];
        const previousTerm = previousZ + (1 - previousZ) * t;
        const term = z + (1 - z) * t;
        // The weights telescope along a path, which leaves that of each player's last split.
        const previousWeight = (1 - previousZ) / previousTerm;
        this.#factors[index] = scale * ratio;
        this.#factors[index + count] = (scale * z * (1 - t)) / previousTerm;
        this.#factors[index + 2 * count] = (scale * term) / previousTerm;
        this.#weights[index + count] = weights[q] * (-1 / (1 - t) - previousWeight);
        this.#weights[index + 2 * count] = weights[q] * ((1 - z) / term - previousWeight);
      }
    }
  }

  /** Adds `scale` times each player's Shapley value for each row of X to the player's entry of `sums`. */
  addShapleyValues(X: Matrix, scale: number, sums: Map<number, Float64Array>): void {
    const { columns, values } = this.#tree;
    const [splitNodes, previousNodes] = [this.#splitNodes, this.#previousNodes];
    const [count, factors, weights] = [this.#pointCount, this.#factors, this.#weights];
    const missingDirections = resolveMissingDirections(this.#tree);
    const outputs = this.#splitPlayers.map((player) =>
      sums.getOrInsertComputed(player, () => new Float64Array(X.rows)),
    );
    const products = new Float64Array(columns.length * count);
    const isFollowed = new Uint8Array(columns.length).fill(1);
    const offsets = new Int32Array(columns.length);
    for (let row = 0; row < X.rows; row++) {
      products.fill(scale, 0, count);
      for (let split = 0, left = 1; split < splitNodes.length; split++, left += 2) {
        const node = splitNodes[split];
        const value = X.get(row, columns[node] - 1);
        const goesRight = Number.isNaN(value) ? missingDirections[node] : +(value > values[node]);
        const wasFollowed = isFollowed[previousNodes[split]];
        isFollowed[left] = wasFollowed & (goesRight ^ 1);
        isFollowed[left + 1] = wasFollowed & goesRight;
        const leftOffset = (left * CASE_COUNT + wasFollowed + isFollowed[left]) * count;
        const rightOffset = ((left + 1) * CASE_COUNT + wasFollowed + isFollowed[left + 1]) * count;
        offsets[left] = leftOffset;
        offsets[left + 1] = rightOffset;
        for (let q = 0, parent = node * count, child = left * count; q < count; q++) {
          const product = products[parent + q];
          products[child + q] = product * factors[leftOffset + q];
          products[child + count + q] = product * factors[rightOffset + q];
        }
      }
      for (
        let split = splitNodes.length - 1, left = 2 * split + 1;
        split >= 0;
        split--, left -= 2
      ) {
        const leftOffset = offsets[left];
        const rightOffset = offsets[left + 1];
        let sum = 0;
        for (let q = 0, parent = splitNodes[split] * count, child = left * count; q < count; q++) {
          const leftSum = products[child + q];
          const rightSum = products[child + count + q];
          products[parent + q] = leftSum + rightSum;
          sum += leftSum * weights[leftOffset + q] + rightSum * weights[rightOffset + q];
        }
        outputs[split][row] += sum;
      }
    }
  }
}
