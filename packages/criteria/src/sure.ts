import { Random, TunekitError, toVector, type VectorInput } from "@tunekit/linalg";
import { builtIn, readOptions, rule } from "@tunekit/options";
import { runAsync } from "@tunekit/parallel";
import { type Datafit, type Fit, getWorstStatus, PathSolver, type Problem } from "@tunekit/solvers";
import { sumHypergrads } from "./alphas.js";
import { BuiltInCriterion, type Evaluator } from "./criterion.js";
import { estimateSigma } from "./estimate-sigma.js";

/** The options of {@link Sure}. */
export interface SureOptions {
  /** The noise's standard deviation. Default: estimated from a cross-validated fit. */
  sigma?: number;
  /** The finite-difference step along the probe. Default 2σ / n^0.3. */
  epsilon?: number;
  /** Seeds the Gaussian probes. Default 42. */
  seed?: number;
  /** A custom probe vector, with one value per row. */
  probe?: VectorInput;
  /**
   * The number of seeded probes to average. Each costs one solve, and reduces the variance. Default
   * 1.
   */
  probes?: number;
  /** Starts each solve from its earlier solutions. Default false; searches always do. */
  warmStart?: boolean;
}

/** Creates the linear datafit mean(direction · z). */
function createProjectionDatafit(direction: Float64Array): Datafit {
  return {
    evaluate({ weights, scores, slopes }) {
      slopes.set(direction);
      return scores.reduce((total, score, i) => total + weights[i] * direction[i] * score, 0);
    },
  };
}

function checkSupported(problem: Problem): void {
  const weights = problem.sampleWeight;
  let requirement: string | undefined;
  if (!problem.datafit.isQuadratic)
    requirement = `the squared loss, not the ${problem.datafit.name ?? "given"} loss`;
  else if (weights?.some((weight) => weight !== weights[0]))
    requirement = "rows of equal weight, since one sigma describes them all";
  if (requirement) throw new TunekitError("unsupported", `Sure needs ${requirement}.`);
}

/** Computes 2·a + b. */
function addToDoubled(a: Fit, b: Fit): Fit {
  return {
    coef: a.coef.map((value, j) => 2 * value + b.coef[j]),
    intercept: 2 * a.intercept + b.intercept,
  };
}

/**
 * Stein's unbiased estimate of the fitted values' mean squared error, for Gaussian noise of
 * deviation sigma. Its degrees of freedom are a finite difference along a fixed probe (Deledalle et al., 2014).
 */
export class Sure extends BuiltInCriterion {
  readonly #options: SureOptions & { seed: number; probes: number };

  constructor(given?: SureOptions) {
    const options = readOptions("Sure", given, {
      sigma: rule.optional(rule.number({ above: 0 })),
      epsilon: rule.optional(rule.number({ above: 0 })),
      seed: rule.optional(rule.integer(), 42),
      probe: rule.optional(rule.vector()),
      probes: rule.optional(rule.integer({ min: 1, max: 1000 }), 1),
      warmStart: rule.optional(rule.boolean(), false),
    });
    if (options.probe && options.probes > 1)
      rule.throwInvalidOption("Sure: probes", "1 when a probe is given", options.probes);
    super("Sure", options.warmStart);
    this.#options = options;
    if (new.target === Sure) builtIn("sure", options, this);
  }

  protected bind(problem: Problem, warmStart: boolean): Evaluator {
    checkSupported(problem);
    const { sigma } = this.#options;
    let evaluate =
      sigma === undefined ? undefined : this.#createEvaluator(problem, warmStart, sigma);
    return {
      problem,
      evaluate: async (request, run) => {
        evaluate ??= this.#createEvaluator(problem, warmStart, await estimateSigma(problem, run));
        return evaluate(request, run);
      },
    };
  }

  #createEvaluator(problem: Problem, warmStart: boolean, sigma: number): Evaluator["evaluate"] {
    const { rows, y } = problem;
    const { epsilon = (2 * sigma) / rows ** 0.3, seed, probe, probes } = this.#options;
    const random = new Random(seed);
    // A constant target has an estimated sigma of 0.
    const weight = sigma && (2 * sigma * (sigma / epsilon)) / probes;
    const negatedProbeSum = new Float64Array(rows);
    const perturbations = Array.from({ length: probes }, () => {
      const delta = probe ? toVector("Sure: probe", probe, rows) : y.map(() => random.normal());
      for (let i = 0; i < rows; i++) negatedProbeSum[i] -= weight * delta[i];
      const perturbed = problem.with({ y: y.map((value, i) => value + epsilon * delta[i]) });
      return {
        solver: new PathSolver(perturbed, warmStart),
        projection: createProjectionDatafit(delta.map((d) => weight * d)),
      };
    });
    const solver = new PathSolver(problem, warmStart);

    return async (request, run) => {
      const fit = await solver.fit(request, run);
      const error = await runAsync(problem.loss(fit));
      const baseline = await runAsync(problem.loss(fit, createProjectionDatafit(negatedProbeSum)));
      const parts = [
        await solver.differentiate(request, run, fit, () =>
          addToDoubled(error.gradient(), baseline.gradient()),
        ),
      ];
      let optimism = baseline.value;
      let innerDualGap = fit.dualGap;
      for (const { solver, projection } of perturbations) {
        const perturbedFit = await solver.fit(request, run);
        const { value, gradient } = await runAsync(problem.loss(perturbedFit, projection));
        parts.push(await solver.differentiate(request, run, perturbedFit, gradient));
        optimism += value;
        innerDualGap = Math.max(innerDualGap, perturbedFit.dualGap);
      }
      return {
        value: 2 * error.value - sigma * sigma + optimism,
        hypergrad: sumHypergrads(parts.map(({ hypergrad }) => hypergrad)),
        coef: fit.coef,
        activeSet: fit.activeSet,
        innerDualGap,
        status: getWorstStatus(parts.map(({ status }) => status)),
      };
    };
  }
}
