import { lbfgs, minimize, type ValueAndGradient } from "@tunekit/optimizers";
import {
  binarizeTarget,
  defineDataset,
  generateFriedman,
  type SampleGenerator,
} from "../data/synthetic.js";
import { formatNumber } from "../markdown.js";
import type { Suite, Workload } from "../speed/workload.js";
import {
  benchmarkPrecomputedCobra,
  configureKfcEstimator,
  generatePredictionsOnly,
} from "./aggregation.js";

/** Extrapolates kfc-procedure's time from one objective evaluation to its 300 grid points. */
const ONE_EVALUATION = {
  as_predictions: true,
  max_iter: 1,
  extrapolate: { objective: "kappa_cross_validation_error", at: [1], count: 300 },
};

/** Benchmarks GradientCOBRA with `option` (kernel, distance, loss or optimizer) set to `name`. */
function createComponentWorkload(
  option: string,
  name: string,
  hasPeerSupport = true,
  generate = generatePredictionsOnly,
): Workload {
  const options = { ...ONE_EVALUATION, [option]: name };
  return {
    name: `parts/${option}-${name}`,
    title: `GradientCOBRA, ${option} \`${name}\``,
    createData: defineDataset(generate, 1000, 6, 1000),
    createBenchmark: benchmarkPrecomputedCobra({ [option]: name }),
    peers: hasPeerSupport ? configureKfcEstimator("GradientCOBRA", options) : undefined,
    quality: { metric: "test RMSE" },
    threads: "one",
  };
}

const rbf = createComponentWorkload("kernel", "rbf");

const KERNELS = [
  "exponential",
  "reverse_cosh",
  "cauchy",
  "epanechnikov",
  "biweight",
  "triweight",
  "triangular",
  "naive",
  "cobra",
];

const generateBinaryLabels = binarizeTarget(generatePredictionsOnly);

const generateSignedLabels: SampleGenerator = (...args) => {
  const { X, y } = generateBinaryLabels(...args);
  return { X, y: y.map((code) => 2 * code - 1) };
};

const fractionalMinkowski: Workload = {
  ...createComponentWorkload("distance", "minkowski-1.7"),
  title: "GradientCOBRA, distance `minkowski` with p = 1.7",
  createBenchmark: benchmarkPrecomputedCobra({
    distance: { name: "minkowski", options: { p: 1.7 } },
  }),
  peers: configureKfcEstimator("GradientCOBRA", {
    ...ONE_EVALUATION,
    distance: "minkowski",
    distance_params: { p: 1.7 },
  }),
};

const variants = [
  ...KERNELS.map((name) => createComponentWorkload("kernel", name)),
  ...["manhattan", "minkowski", "cosine", "hamming"].map((name) =>
    createComponentWorkload("distance", name),
  ),
  fractionalMinkowski,
  createComponentWorkload("distance", "agreement", false),
  ...["mae", "huber", "quantile"].map((name) => createComponentWorkload("loss", name)),
  createComponentWorkload("loss", "log_loss", true, generateBinaryLabels),
  createComponentWorkload("loss", "hinge", true, generateSignedLabels),
  ...["gd", "momentum", "adam"].map((name) => createComponentWorkload("optimizer", name, false)),
].map((workload): Workload => ({ ...workload, baseline: { workload: rbf, side: "tunekit" } }));

/**
 * Creates the ill-conditioned convex quadratic f(x) = Σ wᵢ(xᵢ − targetsᵢ)² + Σ (xᵢ − xᵢ₋₁)², with
 * wᵢ = (i + 1) / n, and its gradient.
 */
function createQuadraticObjective(targets: Float64Array): (x: Float64Array) => ValueAndGradient {
  return (x) => {
    const gradient = new Float64Array(x.length);
    let value = 0;
    for (let i = 0; i < x.length; i++) {
      const weight = (i + 1) / x.length;
      const difference = i > 0 ? x[i] - x[i - 1] : 0;
      value += weight * (x[i] - targets[i]) ** 2 + difference ** 2;
      gradient[i] += 2 * weight * (x[i] - targets[i]) + 2 * difference;
      if (i > 0) gradient[i - 1] -= 2 * difference;
    }
    return { value, gradient };
  };
}

/** A narrow interval around the target mean of 14, so that some bounds are active. */
const BOUNDS = { lower: 12, upper: 16 };

const boundedLbfgs: Workload = {
  name: "parts/lbfgs",
  title: "Bounded L-BFGS, a coordinate per row",
  createData: defineDataset(generateFriedman, 5000, 5),
  phases: ["minimize"],
  createBenchmark({ y }) {
    let note = "";
    const run = (): void => {
      const optimizer = lbfgs({ maxIter: 15_000 });
      const { score, evaluations } = minimize(createQuadraticObjective(y), {
        optimizer,
        start: y,
        bounds: BOUNDS,
      });
      note = `minimum ${formatNumber(score, 6)} in ${evaluations} evaluations`;
    };
    return { phases: { minimize: run }, getReport: () => ({ note }) };
  },
  peers: { scipy: { name: "L-BFGS-B", options: BOUNDS } },
  threads: "one",
};

/** Workloads for each kernel, distance, loss and optimizer. */
export const componentsSuite: Suite = {
  title: "Kernels, distances, losses and optimizers",
  workloads: [rbf, ...variants, boundedLbfgs],
};
