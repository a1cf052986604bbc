import { DenseMatrix, type Matrix, Random, range, TunekitError, take } from "@tunekit/linalg";
import { minMaxScaler, type Scaling, standardScaler } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { assignClusters, type Partition } from "./clustered-modules.js";
import type { Divergence } from "./divergences.js";

/** The options of {@link fitKMeans}. */
export interface KMeansOptions {
  divergence: Divergence;
  clusters: number;
  maxIter: number;
  tol: number;
  seed: number;
}

/** The sample size per cluster, which estimates a center to 5% of a standard deviation. */
const MAX_ROWS_PER_CLUSTER = 400;
/** Each initialization runs a few iterations, and only the best one runs to convergence. */
const INIT_COUNT = 3;
const INIT_ITERATIONS = 4;
/** Features are mapped to [margin, 1 − margin], since divergences are infinite at the bounds. */
const DOMAIN_MARGIN = 0.05;
/** A column whose scale is below this fraction of its location is constant up to rounding. */
const CONSTANT_TOLERANCE = 1e-13;
/** Divergences, and relative differences in distortion, below this are rounding error. */
const DIVERGENCE_TOLERANCE = 1e-9;

function fitDomainScaling({ domain }: Divergence, X: Matrix, weights?: Float64Array): Scaling {
  if (!domain || domain === "real") return standardScaler().learn(X, weights);
  const { center: low, scale: span } = minMaxScaler().learn(X, weights);
  const scale = span.map((width) => width / (1 - 2 * DOMAIN_MARGIN));
  return { center: low.map((value, j) => value - DOMAIN_MARGIN * scale[j]), scale };
}

/** Centers in the units of the features, and the rows' total divergence before the last update. */
interface Clustering {
  centers: Float64Array[];
  distortion: number;
}

/** Lloyd's algorithm under a Bregman divergence (Banerjee et al., 2005). */
class LloydSolver {
  readonly #X: Matrix;
  readonly #weights: Float64Array;
  readonly #divergence: Divergence;
  readonly #scaling: Scaling;
  readonly #potentials: Float64Array;

  constructor(X: Matrix, weights: Float64Array | undefined, divergence: Divergence) {
    this.#X = X;
    this.#weights = weights ?? new Float64Array(X.rows).fill(1);
    this.#divergence = divergence;
    this.#scaling = fitDomainScaling(divergence, X, weights);
    const { center, scale } = this.#scaling;
    this.#potentials = new Float64Array(X.rows);
    let zeroPotentialSum = 0;
    for (let j = 0; j < X.columns; j++) {
      const { values, rowIndices } = X.getColumnEntries(j);
      const zeroPotential =
        values.length < X.rows ? divergence.potential(-center[j] / scale[j]) : 0;
      zeroPotentialSum += zeroPotential;
      for (let k = 0; k < values.length; k++) {
        const potential = divergence.potential((values[k] - center[j]) / scale[j]);
        this.#potentials[rowIndices ? rowIndices[k] : k] += potential - zeroPotential;
      }
    }
    for (let i = 0; i < X.rows; i++) this.#potentials[i] += zeroPotentialSum;
  }

  /** k-means++: samples each center in proportion to its divergence from the earlier ones. */
  initializeCenters(clusters: number, random: Random): Float64Array[] {
    const centers: Float64Array[] = [];
    let samplingWeights = this.#weights;
    while (centers.length < clusters) {
      let remaining = random.uniform() * samplingWeights.reduce((a, b) => a + b);
      const row = samplingWeights.findIndex((weight) => {
        remaining -= weight;
        return remaining < 0;
      });
      if (row < 0) break;
      centers.push(this.#X.selectRows([row]).toDense().values);
      samplingWeights = this.#assignRows(this.toPartition(centers)).costs;
    }
    return centers;
  }

  /** Moves each center to its cluster's mean, which minimizes any Bregman divergence. */
  updateCenters(centers: Float64Array[]): Clustering {
    const { labels, total: distortion } = this.#assignRows(this.toPartition(centers));
    const weights = this.#weights;
    const sums = centers.map(() => new Float64Array(this.#X.columns));
    const totals = new Float64Array(centers.length);
    for (let i = 0; i < labels.length; i++) totals[labels[i]] += weights[i];
    const columnSums = new Float64Array(centers.length);
    for (let j = 0; j < this.#X.columns; j++) {
      const { values, rowIndices } = this.#X.getColumnEntries(j);
      columnSums.fill(0);
      for (let k = 0; k < values.length; k++) {
        const i = rowIndices ? rowIndices[k] : k;
        columnSums[labels[i]] += weights[i] * values[k];
      }
      for (let c = 0; c < sums.length; c++) sums[c][j] = columnSums[c];
    }
    const { center: origin, scale } = this.#scaling;
    // A constant column keeps its value, since its scale of 1 could magnify the mean's rounding error.
    const isConstant = (j: number): boolean => scale[j] < CONSTANT_TOLERANCE * Math.abs(origin[j]);
    const means = sums.map((sum, c) =>
      sum.map((value, j) => (isConstant(j) ? centers[0][j] : value / totals[c])),
    );
    return { centers: means.filter((_, c) => totals[c] > 0), distortion };
  }

  toPartition(centers: Float64Array[]): Partition {
    const { center: origin, scale } = this.#scaling;
    const slopes = new DenseMatrix({ rows: origin.length, columns: centers.length });
    const offsets = Float64Array.from(centers, (center, cluster) =>
      center.reduce((offset, value, j) => {
        const mapped = (value - origin[j]) / scale[j];
        const slope = this.#divergence.slope(mapped) / scale[j];
        slopes.values[cluster * origin.length + j] = slope;
        return offset + slope * value - this.#divergence.potential(mapped);
      }, 0),
    );
    if (offsets.every(Number.isFinite)) return { slopes, offsets };
    const message = `the divergence is not finite on its domain, "${this.#divergence.domain ?? "real"}".`;
    throw new TunekitError("part_failed", message);
  }

  #assignRows(partition: Partition): { labels: Int32Array; costs: Float64Array; total: number } {
    const { labels, scores } = assignClusters(partition, this.#X);
    let total = 0;
    for (let i = 0; i < scores.length; i++) {
      const divergence = scores[i] + this.#potentials[i];
      scores[i] = divergence > DIVERGENCE_TOLERANCE ? this.#weights[i] * divergence : 0;
      total += scores[i];
    }
    return { labels, costs: scores, total };
  }
}

/** Runs k-means under `divergence` from several initializations. Empty clusters are removed. */
export function* fitKMeans(
  X: Matrix,
  weights: Float64Array | undefined,
  { divergence, clusters, maxIter, tol, seed }: KMeansOptions,
): Steps<Partition> {
  const random = new Random(seed);
  const size = MAX_ROWS_PER_CLUSTER * clusters;
  const rows = X.rows > size ? random.sample(X.rows, size).sort() : range(X.rows);
  const solver = new LloydSolver(X.selectRows(rows), weights && take(weights, rows), divergence);
  function* runIterations(from: Clustering, steps: number): Steps<Clustering> {
    let current = from;
    for (let step = 0; step < steps; step++) {
      yield;
      const previous = current.distortion;
      current = solver.updateCenters(current.centers);
      if (previous - current.distortion <= tol * current.distortion) break;
    }
    return current;
  }
  const initIterations = Math.min(INIT_ITERATIONS, maxIter);
  let best: Clustering = { centers: [], distortion: Infinity };
  for (let run = 0; run < INIT_COUNT; run++) {
    const centers = solver.initializeCenters(clusters, random);
    const candidate = yield* runIterations({ centers, distortion: Infinity }, initIterations);
    if (run === 0 || candidate.distortion < (1 - DIVERGENCE_TOLERANCE) * best.distortion)
      best = candidate;
  }
  return solver.toPartition((yield* runIterations(best, maxIter - initIterations)).centers);
}
