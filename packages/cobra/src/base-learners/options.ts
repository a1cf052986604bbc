import {
  type Matrix,
  type MatrixInput,
  range,
  toMatrix,
  toVector,
  toWeights,
  type VectorInput,
} from "@tunekit/linalg";
import {
  type Cv,
  type CvInput,
  createCvRule,
  createSplitterRule,
  encodeLabels,
  type Fold,
  type FoldInput,
  type Label,
  type Splitter,
  type SplitterInput,
  type Task,
} from "@tunekit/model";
import { type Rule, type Rules, readOptions, rule } from "@tunekit/options";
import { createMachineRule, type Machine } from "./machine.js";

/** Rows that train the combiner and never the base learners. */
export interface CalibrationSet {
  X: MatrixInput;
  y: ArrayLike<Label>;
  sampleWeight?: VectorInput;
}

/** The work budgets of the default base learners, in ascending order. */
export const PRESETS = ["fast", "balanced", "best"] as const;

/** One of {@link PRESETS}. */
export type Preset = (typeof PRESETS)[number];

/** What `freezeHyperparameters()` keeps of a fitted stack. */
export interface FrozenStack {
  /** The fitted state, apart from its base learners. */
  state: object;
  classes?: readonly Label[];
  /** The number of rows that each base learner trains on, at most. */
  sampleSizes: number[];
}

/** The options that every ensemble takes. */
export interface EnsembleOptions {
  /** The base learners, or "precomputed" if X holds their predictions. Default: selected within `preset`. */
  machines?: readonly Machine[] | "precomputed";
  /** The work budget of the default base learners. Default "balanced". */
  preset?: Preset;
  /**
   * Trains the base learners and the combiner on separate rows: the base learners' fraction, a
   * splitter of one fold, a fold, or a calibration set. By default, out-of-fold predictions are used.
   */
  split?: number | SplitterInput | FoldInput | CalibrationSet;
  /** A fold count, a splitter or a list of folds. */
  cv?: CvInput;
  /** Tunes each base learner once, on all rows, instead of in every fold. Faster, but `cvLoss` is biased low. */
  freezeHyperparameters?: boolean;
  /** Shuffles the folds, and is added to each base learner's seed. Default 0. */
  seed?: number;
}

/** A validated {@link CalibrationSet}. */
export interface ResolvedCalibrationSet {
  X: Matrix;
  y: Label[];
  sampleWeight?: Float64Array;
}

/** A validated `split` option. */
export type Split = number | Splitter | Fold | ResolvedCalibrationSet;

/** Validated {@link EnsembleOptions}. */
export interface ResolvedEnsembleOptions {
  machines?: Machine[] | "precomputed";
  preset?: Preset;
  frozen?: FrozenStack;
  split?: Split;
  cv?: Cv;
  freezeHyperparameters?: boolean;
  seed: number;
}

function readCalibrationSet(where: string, value: object, task?: Task): ResolvedCalibrationSet {
  const set = readOptions<CalibrationSet>(where, value, {
    X: rule.unchecked(),
    y: rule.unchecked(),
    sampleWeight: rule.unchecked(),
  });
  const X = toMatrix(`${where}.X`, set.X);
  if (task === "regression") toVector(`${where}.y`, set.y as number[], X.rows);
  else encodeLabels(`${where}.y`, set.y, X.rows);
  return {
    X: X.selectRows(range(X.rows)),
    y: Array.from(set.y),
    sampleWeight: set.sampleWeight && toWeights(`${where}.sampleWeight`, set.sampleWeight, X.rows),
  };
}

function createSplitRule(task?: Task): Rule<Split> {
  return (value, where) => {
    if (typeof value === "number") return rule.number({ above: 0, below: 1 })(value, where);
    if ("X" in Object(value)) return readCalibrationSet(where, value as object, task);
    if ("train" in Object(value)) return (createCvRule()([value], where) as Fold[])[0];
    return createSplitterRule()(value, where);
  };
}

/** Creates the rule for `machines`, the only one of these options that prediction reads. */
export function createMachinesRule(task?: Task): Rule<ResolvedEnsembleOptions["machines"]> {
  return rule.optional<Machine[] | "precomputed">((value, where) => {
    if (value === "precomputed") return value;
    if (Array.isArray(value)) return rule.list(createMachineRule(task))(value, where);
    return rule.throwInvalidOption(where, 'a list of machines or "precomputed"', value);
  });
}

/** Creates the rules for {@link EnsembleOptions}, for one task or for either. */
export function createEnsembleRules(task?: Task): Rules<ResolvedEnsembleOptions> {
  return {
    machines: createMachinesRule(task),
    preset: rule.optional(rule.oneOf(PRESETS)),
    frozen: rule.unchecked(),
    split: rule.optional(createSplitRule(task)),
    cv: createCvRule(),
    freezeHyperparameters: rule.optional(rule.boolean()),
    seed: rule.seed(),
  };
}

/** Whether `cv` is a splitter for rows in time order. */
export function isOrdered(cv: Cv | undefined): boolean {
  return typeof cv === "object" && "ordered" in cv && cv.ordered === true;
}
