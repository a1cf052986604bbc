import type { Matrix } from "@tunekit/linalg";
import {
  type BuiltInDatafit,
  type Capabilities,
  type ClassificationData,
  type ColumnGroups,
  computeHuberDelta,
  computeQuantileBandwidth,
  computeRobustSpread,
  createDatafitRule,
  type Datafit,
  type Diagnostics,
  type FitContext,
  logisticLoss,
  ModuleClassifier,
  ModuleRegressor,
  multinomialLoss,
  type ProblemSize,
  type RegressionData,
  type ScoreExplanation,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import { checkpoint } from "@tunekit/parallel";
import type { Data } from "../training/rows.js";
import { standardizeTarget } from "../training/target.js";
import { selectTrainingRows } from "../training/training-rows.js";
import { planBoostingFolds } from "./boosting-folds.js";
import { estimateBoostingCost } from "./budget.js";
import { explainBooster } from "./explain-booster.js";
import {
  type Booster,
  type BoostingLoss,
  createLossRule,
  getTrees,
  gradientBoostingClassifierModule,
  gradientBoostingRegressorModule,
  type RegressionBooster,
  toPredictions,
  toProbabilities,
} from "./modules.js";
import {
  type BoostingOptions,
  type BoostingSettings,
  checkBoostingOptions,
  createBoostingRules,
  usesValidation,
} from "./options.js";
import { type BoostingObjective, trainBooster } from "./train-booster.js";

/** The options of a regressor's loss. */
export interface BoostingLossOptions {
  /** Default "squared". */
  loss: BoostingLoss;
  /** For "quantile": the level. Default 0.5. */
  tau?: number;
  /** For "tweedie": the variance power. Default 1.5. */
  power?: number;
  /** For "huber": the residual beyond which the loss is linear. Default: from the spread of y. */
  delta?: number;
}

/** Returns the rounds, under each option name in use, and the other parameters in effect. */
function getHyperparameters(
  booster: Booster,
  { maxIter }: BoostingSettings,
): Record<string, number> & { nEstimators: number } {
  const nEstimators = getTrees(booster).length / booster.baseline.length;
  return { ...booster.parameters, nEstimators, ...(maxIter && { maxIter: nEstimators }) };
}

function getTuningDiagnostics({ tuning }: Booster, metric: string): Partial<Diagnostics> {
  if (!tuning) return {};
  const { trials, bestTrial, isTruncated } = tuning;
  const warning =
    "The validation loss was still decreasing at the last round; a larger budget or nEstimators may lower it.";
  const validation = { metric, loss: trials[bestTrial].loss };
  return { validation, trials, warnings: isTruncated ? [warning] : [] };
}

function getValidationCapabilities(options: BoostingSettings): Partial<Capabilities> {
  return { innerCv: usesValidation(options), outOfFold: usesValidation(options) };
}

/** Selects the rows of positive weight, and divides them into folds if the options call for it. */
async function splitRows(
  allRows: Data,
  options: BoostingSettings,
  { caller, signal }: FitContext,
): Promise<Pick<BoostingObjective, "data" | "folds">> {
  const data = selectTrainingRows(allRows);
  if (!usesValidation(options)) return { data, folds: [] };
  await checkpoint(signal);
  const folds = planBoostingFolds(caller, allRows, data.positions, options);
  await checkpoint(signal);
  return { data, folds };
}

/** Builds a named loss from its options. Those in the units of y default to multiples of its spread. */
function createDatafit(
  { loss, tau, power, delta }: BoostingLossOptions,
  getSpread: () => number,
  rowCount: number,
): Datafit {
  if (typeof loss !== "string") return loss;
  const options = {
    tau,
    power,
    delta: loss === "huber" ? (delta ?? computeHuberDelta(getSpread())) : delta,
    bandwidth:
      loss === "quantile" ? computeQuantileBandwidth(getSpread(), tau ?? 0.5, rowCount) : undefined,
  };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return createDatafitRule()({ name: loss, options: Object.fromEntries(given) }, "loss");
}

/** Gradient boosting that tunes its omitted options, on squared error or another `loss`. */
export class GradientBoostingRegressor extends ModuleRegressor<
  BoostingSettings & BoostingLossOptions,
  RegressionBooster
> {
  static override readonly module = gradientBoostingRegressorModule;

  constructor(options?: Partial<BoostingOptions & BoostingLossOptions>) {
    const parameter = rule.optional(rule.number({ above: 0 }));
    const lossRules = {
      loss: createLossRule(createDatafitRule()),
      tau: parameter,
      power: parameter,
      delta: parameter,
    };
    super(options, { ...createBoostingRules(), ...lossRules });
    checkBoostingOptions(this.type, this.options);
    // The loss rejects a parameter that it lacks, or one that is out of range.
    createDatafit(this.options, () => 1, 1);
  }

  /** The number of rounds, and the numeric tree options in effect. */
  override get hyperparameters(): Record<string, number> & { nEstimators: number } {
    return getHyperparameters(this.state, this.options);
  }

  override freezeHyperparameters(): this {
    return this.clone({ ...this.hyperparameters, earlyStopping: false, cv: undefined });
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    const datafit = createDatafitRule()(this.options.loss, "loss");
    const inverseLink = datafit.inverseLink?.bind(datafit);
    return { ...explainBooster(this.type, this.state, X, groups), inverseLink };
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateBoostingCost(size, this.options);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    const { loss, tau = 0.5 } = this.options;
    return {
      ...getValidationCapabilities(this.options),
      ...(loss === "quantile" && { quantileLevel: tau }),
    };
  }

  protected override getDiagnostics(booster: Booster): Partial<Diagnostics> {
    const { isQuadratic, name = "datafit" } = createDatafitRule()(this.options.loss, "loss");
    return getTuningDiagnostics(booster, isQuadratic ? "mse" : name);
  }

  protected async train(allRows: RegressionData, context: FitContext): Promise<RegressionBooster> {
    const { data, folds } = await splitRows(allRows, this.options, context);
    const [targets, { weights }] = [data.y as Float64Array, data];
    const getSpread = (): number => computeRobustSpread(targets, weights) || 1;
    const datafit = createDatafit(this.options, getSpread, targets.length);
    datafit.checkTargets?.(allRows.y, `${context.caller}: y`);
    const { z: y, units } = datafit.isQuadratic
      ? standardizeTarget(targets, weights)
      : { z: targets, units: { center: 0, scale: 1 } };
    const lossScale = datafit.isQuadratic ? 2 * units.scale ** 2 : 1;
    const toOutputs: BoostingObjective["toOutputs"] = (scores) =>
      toPredictions(scores, datafit, units);
    const objective = { data, folds, datafit, y, lossScale, toOutputs };
    return { ...(await trainBooster(objective, this.options, context)), units };
  }
}

/** The log loss of up to two classes, which share one column of raw scores, or of more. */
function createLogLoss(classCount: number): BuiltInDatafit {
  return classCount > 2 ? multinomialLoss({ classes: classCount }) : logisticLoss();
}

/** Gradient boosting on log loss that tunes its omitted options. A round has a tree per class, or one for two. */
export class GradientBoostingClassifier extends ModuleClassifier<BoostingSettings, Booster> {
  static override readonly module = gradientBoostingClassifierModule;

  constructor(options?: Partial<BoostingOptions>) {
    super(options, createBoostingRules());
    checkBoostingOptions(this.type, this.options);
  }

  /** The number of rounds, and the numeric tree options in effect. */
  override get hyperparameters(): Record<string, number> & { nEstimators: number } {
    return getHyperparameters(this.state, this.options);
  }

  override freezeHyperparameters(): this {
    return this.clone({ ...this.hyperparameters, earlyStopping: false, cv: undefined });
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    const { inverseLink } = createLogLoss(this.classes.length);
    return { ...explainBooster(this.type, this.state, X, groups), inverseLink };
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateBoostingCost(size, this.options);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return getValidationCapabilities(this.options);
  }

  protected override getDiagnostics(booster: Booster): Partial<Diagnostics> {
    return getTuningDiagnostics(booster, "log_loss");
  }

  protected async train(allRows: ClassificationData, context: FitContext): Promise<Booster> {
    const { data, folds } = await splitRows(allRows, this.options, context);
    const { length } = allRows.classes;
    // The logistic loss takes −1 and +1.
    const y = new Float64Array(data.y).map((code) => (length > 2 ? code : 2 * code - 1));
    const toOutputs: BoostingObjective["toOutputs"] = (scores) => toProbabilities(scores).values;
    const objective = { data, folds, datafit: createLogLoss(length), y, lossScale: 1, toOutputs };
    return trainBooster(objective, this.options, context);
  }
}
