// The report's figures of a model's hyperparameter search.
import type { Fitted, TrainingRows } from "@tunekit/auto";
import type { Matrix } from "@tunekit/linalg";
import type { FitOptions, Label } from "@tunekit/model";
import type { PathCoefficients } from "../charts/coefficient-path.js";
import type { PathLosses } from "../charts/validation-curve.js";
import { createLogSpace } from "../draw/axis.js";
import { type LossFunction, type LossGrid, sampleLoss } from "../loss-grid.js";
import { type Searched, splitTrials } from "../search.js";
import { CHART_OPTIONS, type Figure } from "./outline.js";

/** A linear model's coefficients and validation loss at each alpha. */
export type Path = PathCoefficients & PathLosses;

/** The execution options of the additional fits that some charts need. */
export type RunOptions = Pick<FitOptions, "threads" | "signal">;

/** Optional methods by which a model evaluates its validation loss at other hyperparameters. */
interface TuningCurveSource {
  path?(X: Matrix, y: ArrayLike<Label>, options: object): Promise<Path>;
  objective?(options: RunOptions): Promise<LossFunction>;
}

/** The count of alphas by the size of X or `coef`. Each costs a cross-validated fit. */
const PATH_LENGTHS = [
  { values: 100_000, count: 40 },
  { values: 5_000_000, count: 12 },
];

/** Each point of a surface costs a pass over the rows, so a large table gets fewer. */
const COARSE_SURFACE = { rows: 2000, points: 14 };

/**
 * Computes a linear model's path over the range of alphas that its search evaluated; smaller alphas
 * can be slow. Returns `undefined` for other models and for very large tables.
 */
export async function computePath(
  { model: { estimator } }: Fitted,
  { X, y, groups }: TrainingRows,
  run: RunOptions,
): Promise<Path | undefined> {
  const outputs = estimator.task === "classification" ? estimator.classes.length - 1 : 1;
  const size = outputs * Math.max(X.values.length, 20 * X.columns);
  const count = PATH_LENGTHS.find(({ values }) => size <= values)?.count;
  if (!count) return undefined;
  const trialAlphas = estimator.diagnostics.trials.map(({ params }) => params.alpha);
  const alphas = trialAlphas.length > 0 ? createLogSpace(trialAlphas, count) : undefined;
  return (estimator as TuningCurveSource).path?.(X, y, { ...run, groups, count, alphas });
}

function createCurveFigure(
  search: Searched,
  options: { label: string; parameter: string; curve?: PathLosses | LossGrid },
): Figure {
  const { history } = search;
  const others = Object.keys(history[0]?.params ?? {}).filter(
    (name) =>
      name !== options.parameter && new Set(history.map(({ params }) => params?.[name])).size > 1,
  );
  const remark = others.length > 0 ? ` Steps also differ in ${others.join(" and ")}.` : "";
  return {
    heading: "Validation curve",
    caption: `Each dot is a value of ${options.parameter} that the search tried.${remark}`,
    chart: "validationCurve",
    args: [search, { ...CHART_OPTIONS, ...options }],
  };
}

function createConvergenceFigure(search: Searched, label: string): Figure {
  return {
    heading: "Convergence",
    caption: `The loss at each step of the search${search.scan?.length ? ", from the best point of its scan" : ""}.`,
    chart: "convergence",
    args: [search, { ...CHART_OPTIONS, label }],
  };
}

/** The figures of a model's search, if it made one. */
export async function createTuningFigures(
  { model, validation }: Fitted,
  { X }: TrainingRows,
  path: Path | undefined,
  run: RunOptions,
): Promise<Figure[]> {
  const { trials } = model.estimator.diagnostics;
  if (trials.length === 0) return [];
  const search = splitTrials(trials);
  // Searches work on the squared error, whose root the rest of the report shows.
  const measure = validation?.measure === "RMSE" ? "MSE" : (validation?.measure ?? "loss");
  const label = `cross-validated ${measure}`;
  if ("path" in model.estimator) {
    const curve = path && {
      alphas: path.alphas,
      cvLoss: path.cvLoss,
      cvStandardError: path.cvStandardError,
    };
    return [createCurveFigure(search, { label, parameter: "alpha", curve })];
  }
  const objective = await (model.estimator as TuningCurveSource).objective?.(run);
  if (!objective) return [createConvergenceFigure(search, "tuning loss")];
  const isCostly = objective.parameters.length > 1 && X.rows > COARSE_SURFACE.rows;
  const points = isCostly ? COARSE_SURFACE.points : undefined;
  const grid = sampleLoss(objective, { around: search, points });
  const [parameter, second] = grid.parameters;
  if (second === undefined) return [createCurveFigure(search, { label, parameter, curve: grid })];
  const surface: Figure = {
    heading: "Loss surface",
    caption: `The ${label} over ${parameter} and ${second}, with the path that the search took.`,
    chart: "lossSurface",
    args: [grid, { ...CHART_OPTIONS, path: search }],
  };
  return [surface, createConvergenceFigure(search, label)];
}
