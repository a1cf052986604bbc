import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import {
  type ClassificationModule,
  createLinkRule,
  type Datafit,
  type Link,
  type Migrations,
  perState,
  type RegressionModule,
  saved,
} from "@tunekit/model";
import { type Rule, rule } from "@tunekit/options";
import { runSync } from "@tunekit/parallel";
import * as v from "valibot";
import { createUnitsSchema, restoreUnits, type Units } from "../training/target.js";
import {
  createValueAccumulator,
  toBinaryProbabilities,
  visitLeaves,
} from "../trees/predict-trees.js";
import { createTreesSchema, type Tree } from "../trees/tree.js";
import {
  appendCategoryColumns,
  type CategoryEncoding,
  countDerivedColumns,
  createEncodingsSchema,
  listSourceColumns,
} from "./category-columns.js";
import {
  createPackedTreesSchema,
  isValidPacking,
  type PackedTrees,
  packTrees,
  unpackTrees,
} from "./packed-trees.js";

/** What a booster chose by validation. */
export interface BoosterTuning {
  /** In order of evaluation. A loss is in the units of its metric. */
  trials: { params: Record<string, number>; loss: number }[];
  /** The index of the selected trial. */
  bestTrial: number;
  /** Whether its validation loss was still decreasing steeply when its rounds ran out. */
  isTruncated: boolean;
}

/**
 * A boosted model. Raw scores have one column, or one per class for three or more classes. Column c
 * is `baseline[c]` plus the trees whose index is c modulo the column count.
 */
export interface Booster {
  baseline: Float64Array;
  trees: PackedTrees;
  encodings: CategoryEncoding[];
  /** The numeric options in effect. Absent before format 3. */
  parameters?: Record<string, number>;
  tuning?: BoosterTuning;
}

/** A booster of the target in `units`, which are the identity unless the loss is the squared error. */
export interface RegressionBooster extends Booster {
  units: Units;
}

/** The losses that can be given by name. Their parameters are options of the booster. */
const LOSS_NAMES = ["squared", "poisson", "tweedie", "huber", "quantile"] as const;

/** The name of a loss, or a datafit with one score per row. */
export type BoostingLoss<Part = Datafit> = (typeof LOSS_NAMES)[number] | Part;

/** The rule for the `loss` option. `readDatafit` resolves a loss that is not a name. */
export function createLossRule<Part extends Partial<Datafit>>(
  readDatafit: Rule<Part>,
): Rule<BoostingLoss<Part>> {
  return rule.optional<BoostingLoss<Part>>((value, where) => {
    if (typeof value === "string") return rule.oneOf(LOSS_NAMES)(value, where);
    const datafit = readDatafit(value, where);
    if ((datafit.outputs ?? 1) === 1 && !datafit.createCouplingProduct) return datafit;
    return rule.throwInvalidOption(where, "a row-wise loss with one score per row", datafit.name);
  }, "squared");
}

/** Creates the raw scores before the first round: `baseline` in every row. */
export function createInitialScores(rowCount: number, baseline: Float64Array): DenseMatrix {
  const scores = new DenseMatrix({ rows: rowCount, columns: baseline.length });
  for (const [column, score] of baseline.entries()) scores.getColumn(column).fill(score);
  return scores;
}

/** Returns a booster's trees, which are unpacked once. */
export const getTrees: (booster: Booster) => Tree[] = /* @__PURE__ */ perState(
  ({ trees }: Booster) => unpackTrees(trees),
);

/** Returns the trees, the matrix that they read, and the columns of X behind each of its columns. */
export function expandBooster(
  booster: Booster,
  X: Matrix,
): { trees: Tree[]; X: Matrix; sourceColumns: number[][] } {
  const sourceColumns = listSourceColumns(booster.encodings, X.columns);
  return {
    trees: getTrees(booster),
    X: appendCategoryColumns(booster.encodings, X),
    sourceColumns,
  };
}

function predictRawScores(booster: Booster, X: Matrix): DenseMatrix {
  const scores = createInitialScores(X.rows, booster.baseline);
  const extended = appendCategoryColumns(booster.encodings, X);
  runSync(visitLeaves(getTrees(booster), extended, createValueAccumulator(scores)));
  return scores;
}

/** Converts raw scores to predictions, in place. */
export function toPredictions(
  scores: DenseMatrix,
  loss: BoostingLoss<Link>,
  units: Units,
): Float64Array {
  createLinkRule()(loss, "loss").inverseLink?.(scores.values);
  return restoreUnits(units, scores.values);
}

/** Converts raw scores, which it overwrites, to class probabilities. */
export function toProbabilities(scores: DenseMatrix): DenseMatrix {
  const classes = scores.columns;
  const loss = classes > 1 ? { name: "multinomial", options: { classes } } : "logistic";
  createLinkRule()(loss, "loss").inverseLink?.(scores.values);
  return scores.columns > 1 ? scores : toBinaryProbabilities(scores.values);
}

function createBoosterSchema<Fields extends v.ObjectEntries>(columnCount: number, fields: Fields) {
  const parameters = v.record(v.string(), saved.finite());
  const tuning = v.strictObject({
    trials: v.array(v.strictObject({ params: parameters, loss: v.number() })),
    bestTrial: saved.count(),
    isTruncated: v.boolean(),
  });
  const booster = v.strictObject({
    ...fields,
    trees: createPackedTreesSchema(),
    encodings: createEncodingsSchema(columnCount),
    parameters: v.optional(parameters),
    tuning: v.optional(
      v.pipe(
        tuning,
        v.check((t) => t.bestTrial < t.trials.length),
      ),
    ),
  });
  const hasValidTrees = (value: v.InferOutput<typeof booster>): boolean => {
    const { trees, encodings } = value as unknown as Booster;
    return isValidPacking(trees, columnCount + countDerivedColumns(encodings));
  };
  return v.pipe(booster, v.check(hasValidTrees, "Expected well-formed trees"));
}

const capabilities = { encoding: "tree", missingValues: true, categories: true } as const;

const migrations: Migrations = {
  2: {
    state(state, { shape }) {
      const trees = v.safeParse(createTreesSchema(shape?.features), state.trees);
      return {
        ...state,
        trees: trees.success && runSync(packTrees(trees.output, Float64Array)),
        encodings: [],
      };
    },
  },
};

export const gradientBoostingRegressorModule: RegressionModule<
  RegressionBooster,
  { loss: BoostingLoss<Link> }
> = {
  type: "GradientBoostingRegressor",
  task: "regression",
  capabilities,
  migrations,
  optionRules: { loss: /* @__PURE__ */ createLossRule(/* @__PURE__ */ createLinkRule()) },
  createStateSchema: ({ shape }) =>
    createBoosterSchema(shape.features, { baseline: saved.vector(1), units: createUnitsSchema() }),
  predict: (booster, { X }, { options }) =>
    toPredictions(predictRawScores(booster, X), options.loss, booster.units),
};

export const gradientBoostingClassifierModule: ClassificationModule<Booster> = {
  type: "GradientBoostingClassifier",
  task: "classification",
  capabilities,
  migrations,
  createStateSchema: ({ shape: { features, classes = [] } }) =>
    createBoosterSchema(features, {
      baseline: saved.vector(classes.length > 2 ? classes.length : 1),
    }),
  predict: (booster, { X }) => toProbabilities(predictRawScores(booster, X)),
};
