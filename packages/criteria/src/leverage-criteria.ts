// Criteria that need one solve on all rows, and estimate its optimism from the leverages.
import { TunekitError } from "@tunekit/linalg";
import { builtIn, readOptions, rule } from "@tunekit/options";
import { runAsync } from "@tunekit/parallel";
import { computeLeverages, type LeverageSummary, PathSolver, type Problem } from "@tunekit/solvers";
import { BuiltInCriterion, type Evaluator } from "./criterion.js";
import { createValueOnlyEvaluator } from "./finite-differences.js";

/** Replaces a value that overflows, as where a fit interpolates a row. */
const MAX_VALUE = 1e300;

/** Creates an evaluator of a function of the fit on all rows. */
function createLeverageEvaluator(
  type: string,
  problem: Problem,
  warmStart: boolean,
  computeValue: (summary: LeverageSummary, trainingLoss: number) => number,
): Evaluator {
  const { datafit } = problem;
  if (datafit.createCouplingProduct) {
    const message = `${type} needs a loss that is a sum over rows, not the ${datafit.name ?? "given"} loss.`;
    throw new TunekitError("unsupported", message);
  }
  const solver = new PathSolver(problem, warmStart);
  return createValueOnlyEvaluator(problem, async (request, run) => {
    const fit = await solver.fit(request, run);
    const summary = await runAsync(computeLeverages(problem, request.alpha, fit), run.signal);
    const value = computeValue(summary, fit.trainingLoss);
    const { coef, activeSet, dualGap: innerDualGap, status } = fit;
    return {
      value: Number.isNaN(value) ? MAX_VALUE : Math.min(value, MAX_VALUE),
      hypergrad: 0,
      coef,
      activeSet,
      innerDualGap,
      status,
    };
  });
}

/**
 * The leave-one-out loss, approximated by one Newton step per row from the fit on all rows (Rahnama
 * Rad and Maleki, 2020). For the squared loss it is a mean squared error, and exact under a ridge.
 */
export class ApproximateLeaveOneOut extends BuiltInCriterion {
  constructor(given?: object) {
    const options = readOptions<object>("ApproximateLeaveOneOut", given, {});
    super("ApproximateLeaveOneOut", false);
    if (new.target === ApproximateLeaveOneOut) builtIn("approximate_leave_one_out", options, this);
  }

  protected bind(problem: Problem, warmStart: boolean): Evaluator {
    const factor = problem.datafit.isQuadratic ? 2 : 1;
    return createLeverageEvaluator(
      "ApproximateLeaveOneOut",
      problem,
      warmStart,
      (summary) => factor * summary.leaveOneOutLoss,
    );
  }
}

/** The options of {@link InformationCriterion}. */
export interface InformationCriterionOptions {
  /** A degree of freedom costs 2, log(rows), or log(rows) + 2·gamma·log(features). Default "bic". */
  kind?: "aic" | "bic" | "ebic";
  /** The exponent of the extended BIC (Chen and Chen, 2008), from 0 to 1. Default 0.5. */
  gamma?: number;
}

/** If a problem can interpolate, fits with more degrees of freedom per row are excluded. */
const MAX_DEGREES_OF_FREEDOM_PER_ROW = 0.5;

/**
 * AIC, BIC or extended BIC, in the units of the loss. With n rows, df the trace of the leverages and
 * k its cost, the value is MSE·exp(k·df/n) for the squared loss, and otherwise the mean loss, taken
 * as a negative log likelihood, plus k·df/2n. These are exp(IC/n) and IC/2n.
 */
export class InformationCriterion extends BuiltInCriterion {
  readonly #options: Required<InformationCriterionOptions>;

  constructor(given?: InformationCriterionOptions) {
    const options = readOptions("InformationCriterion", given, {
      kind: rule.optional(rule.oneOf(["aic", "bic", "ebic"]), "bic"),
      gamma: rule.optional(rule.number({ min: 0, max: 1 }), 0.5),
    });
    super("InformationCriterion", false);
    this.#options = options;
    if (new.target === InformationCriterion) builtIn("information_criterion", options, this);
  }

  protected bind(problem: Problem, warmStart: boolean): Evaluator {
    const { kind, gamma } = this.#options;
    const { features, datafit, sampleWeight } = problem;
    const rows = sampleWeight?.filter((weight) => weight > 0).length ?? problem.rows;
    const bic = Math.log(rows);
    const cost = { aic: 2, bic, ebic: bic + 2 * gamma * Math.log(features) }[kind];
    const canInterpolate = features + 1 >= rows;
    return createLeverageEvaluator(
      "InformationCriterion",
      problem,
      warmStart,
      ({ degreesOfFreedom }, loss) => {
        const perRow = degreesOfFreedom / rows;
        if (!datafit.isQuadratic) return loss + (cost * perRow) / 2;
        // The Gaussian likelihood of an estimated variance is unbounded at interpolation.
        if (canInterpolate && perRow > MAX_DEGREES_OF_FREEDOM_PER_ROW) return Infinity;
        return 2 * loss * Math.exp(cost * perRow);
      },
    );
  }
}
