import { validationCurve } from "@tunekit/criteria";
import { type MatrixInput, toMatrix, toWeights, type VectorInput } from "@tunekit/linalg";
import { encodeLabels, type FeatureMatrix, type FitContext, type FitOptions } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { createThreadsRule, runAsync } from "@tunekit/parallel";
import type { Problem } from "@tunekit/solvers";
import type { PenalizedSettings } from "./options.js";
import { type LinearData, type ModelSpec, Trainer } from "./trainer.js";

/** The options of `path`. */
export interface PathOptions extends Omit<FitOptions, "inputs"> {
  /** The number of log-spaced alphas. Default 50. */
  count?: number;
  /** Explicit alphas, in any order. */
  alphas?: VectorInput;
}

/** The fit on all rows and the tuning criterion, at each of a decreasing list of alphas. */
export interface RegularizationPath {
  alphas: Float64Array;
  /** One `coef` per alpha, in the units of X and y. */
  coefs: Float64Array[];
  /** One `intercepts` per alpha. */
  intercepts: Float64Array[];
  cvLoss: Float64Array;
  /** Absent unless the criterion is cross-validation over two or more folds. */
  cvStandardError?: Float64Array;
}

/** The properties of a model that determine its path. */
export interface PathModel<Data extends LinearData> {
  caller: string;
  settings: PenalizedSettings;
  /** The tuned alpha, if any. The default alphas extend below it. */
  alpha?: number;
  /** Validates y. */
  readTargets(where: string, rowCount: number): Pick<Data, "y">;
  /** Creates a spec in which every hyperparameter but alpha is fixed. */
  createSpec(data: Data, context: FitContext): ModelSpec | Promise<ModelSpec>;
}

/** The most coefficients in one path: 1.6 GB. */
const MAX_PATH_VALUES = 2e8;
/** The smallest default alpha over the largest. There a tall fit is nearly unpenalized, and a wide one interpolates. */
const MIN_ALPHA_RATIO = { ridge: 1e-7, tall: 1e-3, wide: 1e-2 };
/** The default alphas extend at least this factor below the tuned alpha. */
const TUNED_ALPHA_MARGIN = 3;
/** The solver's tolerance in the folds, which is enough to plot the curve. */
const CURVE_TOL = 1e-4;

/** Creates `count` log-spaced alphas that decrease from the upper bound of the problem's range. */
function createAlphaGrid(problem: Problem, count: number, tunedAlpha = Infinity): Float64Array {
  const { lower, upper } = problem.alphaRange;
  const shape = problem.rows > problem.features ? "tall" : "wide";
  const ratio = MIN_ALPHA_RATIO[problem.alphaMax === Infinity ? "ridge" : shape];
  const minAlpha = Math.max(lower[0], Math.min(ratio * upper[0], tunedAlpha / TUNED_ALPHA_MARGIN));
  return Float64Array.from(
    { length: count },
    (_, k) => upper[0] * (minAlpha / upper[0]) ** (k / (count - 1)),
  );
}

/** Computes a model's regularization path and validation curve. */
export async function computePath<Data extends LinearData>(
  model: PathModel<Data>,
  input: MatrixInput,
  options?: PathOptions,
): Promise<RegularizationPath> {
  const { caller } = model;
  const encoded = (input as Partial<FeatureMatrix>)?.fitEncoder?.().encoded;
  const X = toMatrix(`${caller}: X`, encoded ?? input);
  const settings = readOptions(caller, options, {
    count: rule.optional(rule.integer({ min: 2 }), 50),
    alphas: rule.optional(rule.vector({ min: 0 })),
    sampleWeight: rule.optional((value, where) => toWeights(where, value as VectorInput, X.rows)),
    groups: rule.optional((value, where) => encodeLabels(where, value as number[], X.rows).codes),
    threads: createThreadsRule(),
    signal: rule.optional(rule.signal()),
    onProgress: rule.optional(rule.callback<NonNullable<FitOptions["onProgress"]>>()),
  });
  const { count, alphas: givenAlphas, sampleWeight, groups, onProgress, ...run } = settings;
  const targets = model.readTargets(`${caller}: y`, X.rows);
  const data = { X, weights: sampleWeight, groups, ...targets } as Data;
  const context = { caller, ...run };
  const spec = await model.createSpec(data, context);
  // A fixed alpha makes `selectCandidate` return the problem without a search.
  const trainer = new Trainer(data, spec, { ...model.settings, alpha: 1 }, context);
  const total = givenAlphas?.length ?? count;
  const coefCount = X.columns * (trainer.problem.datafit.outputs ?? 1);
  rule.integer({ max: Math.floor(MAX_PATH_VALUES / coefCount) })(
    total,
    `${caller}: the number of alphas, for ${coefCount} coefficients,`,
  );

  const { problem } = await spec.selectCandidate(trainer);
  await runAsync(problem.prepare(), run.signal);
  const alphas = givenAlphas?.sort().reverse() ?? createAlphaGrid(problem, count, model.alpha);
  let step = 0;
  const curve = await validationCurve(problem, {
    ...run,
    alphas,
    criterion: trainer.criterion,
    innerTol: CURVE_TOL,
    onIteration: ({ alpha, value }) =>
      onProgress?.({ stage: "path", step: ++step, total, params: { alpha }, score: value }),
  });
  const path: RegularizationPath = {
    alphas,
    coefs: [],
    intercepts: [],
    cvLoss: Float64Array.from(curve, ({ value }) => value),
  };
  if (curve[0].standardError !== undefined)
    path.cvStandardError = Float64Array.from(curve, (point) => point.standardError as number);
  for (const alpha of alphas) {
    const { coef, intercept, intercepts } = await trainer.solve(problem, alpha, path.coefs.at(-1));
    path.coefs.push(coef);
    path.intercepts.push(intercepts ?? Float64Array.of(intercept));
  }
  return path;
}
