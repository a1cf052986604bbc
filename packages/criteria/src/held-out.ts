import { MAX_DIMENSION, toIndices } from "@tunekit/linalg";
import { type Fold, type FoldInput, toFold } from "@tunekit/model";
import { builtIn, readOptions, rule } from "@tunekit/options";
import { PathSolver, type Problem, type Split } from "@tunekit/solvers";
import { sumHypergrads } from "./alphas.js";
import { BuiltInCriterion, type Evaluator } from "./criterion.js";

/** The datafit of each held-out criterion, and a factor that cancels the ½ of the squared loss. */
const LOSSES = {
  held_out_mse: { datafit: "squared", factor: 2 },
  held_out_logistic: { datafit: "logistic", factor: 1 },
  held_out_loss: { datafit: undefined, factor: 1 },
} as const;

/** The name of a built-in held-out criterion. */
export type HeldOutName = keyof typeof LOSSES;

function findMaxRow(rows: Int32Array): number {
  let maxRow = 0;
  for (let i = 0; i < rows.length; i++) maxRow = Math.max(maxRow, rows[i]);
  return maxRow;
}

/** Validates and copies a fold. Its row indices are checked again against each problem. */
export function readFold(where: string, given: FoldInput, allowOverlap = false): Fold {
  const readRows = (value: unknown, optionPath: string): Int32Array =>
    toIndices(optionPath, value as Int32Array, MAX_DIMENSION);
  const fold = readOptions<Fold>(
    where,
    given ?? rule.throwInvalidOption(where, "{ train, val }", given),
    {
      train: readRows,
      val: readRows,
    },
  );
  const rowCount = Math.max(findMaxRow(fold.train), findMaxRow(fold.val)) + 1;
  return toFold(where, fold, rowCount, allowOverlap);
}

/** Creates an evaluator that fits on `train` and computes the loss on `val`. */
export function createHeldOutEvaluator(
  name: HeldOutName,
  { train, val }: Split["folds"][number],
  warmStart: boolean,
): Evaluator["evaluate"] {
  const { datafit, factor } = LOSSES[name];
  const { isQuadratic, isLogLoss } = val.datafit;
  const isOwnDatafit = datafit === "squared" ? isQuadratic : isLogLoss;
  const validate = new PathSolver(train, warmStart).createValidator(
    val,
    isOwnDatafit ? undefined : datafit,
  );
  return async (request, run) => {
    const validation = await validate(request, run);
    const { loss, hypergrad, coef, activeSet, dualGap, trainingLoss, status } = validation;
    return {
      value: factor * loss,
      hypergrad: sumHypergrads([hypergrad], [factor]),
      coef,
      activeSet,
      innerDualGap: dualGap,
      trainingLoss: isOwnDatafit || !datafit ? factor * trainingLoss : undefined,
      status,
    };
  };
}

abstract class HeldOut extends BuiltInCriterion {
  readonly fold: Fold;
  readonly #name: HeldOutName;
  readonly #folds: Fold[];

  protected constructor(type: string, name: HeldOutName, fold: FoldInput, isBuiltIn: boolean) {
    super(type, false);
    this.fold = readFold(`${type}: fold`, fold);
    this.#name = name;
    this.#folds = [this.fold];
    if (isBuiltIn) builtIn(name, this.fold, this);
  }

  protected bind(problem: Problem, warmStart: boolean): Evaluator {
    const { whole, folds } = problem.split(this.#folds);
    return { problem: whole, evaluate: createHeldOutEvaluator(this.#name, folds[0], warmStart) };
  }
}

/** The mean squared error on `val`, with no ½, of the fit on `train`. */
export class HeldOutMSE extends HeldOut {
  constructor(fold: FoldInput) {
    super("HeldOutMSE", "held_out_mse", fold, new.target === HeldOutMSE);
  }
}

/** The mean of log(1 + exp(−y·z)) on `val`, for y in {−1, +1}; for several classes, the cross-entropy. */
export class HeldOutLogistic extends HeldOut {
  constructor(fold: FoldInput) {
    super("HeldOutLogistic", "held_out_logistic", fold, new.target === HeldOutLogistic);
  }
}

/** The mean of the problem's own datafit on `val`. */
export class HeldOutLoss extends HeldOut {
  constructor(fold: FoldInput) {
    super("HeldOutLoss", "held_out_loss", fold, new.target === HeldOutLoss);
  }
}

/** The built-in held-out criteria, by name. */
export const HELD_OUT_CRITERIA = {
  held_out_mse: HeldOutMSE,
  held_out_logistic: HeldOutLogistic,
  held_out_loss: HeldOutLoss,
};
