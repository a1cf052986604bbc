import {
  DenseMatrix,
  isList,
  type MatrixInput,
  TunekitError,
  toMatrix,
  toVector,
  toWeights,
  type VectorInput,
} from "@tunekit/linalg";
import { describePart, type Rules, rule } from "@tunekit/options";
import type { Distance } from "../distances/distance.js";
import type { MatrixData } from "../distances/distance-evaluator.js";
import { createDistanceRule, type DistanceInput } from "../distances/table.js";
import type { Kernel } from "../kernels/kernel.js";
import { createKernelRule, type KernelInput } from "../kernels/table.js";
import { type Adapter, type AdapterInput, createAdapterRule } from "./adapters.js";
import { type Aggregator, type AggregatorInput, createAggregatorRule } from "./aggregators.js";

/** A floor on relative row weights, so that none underflows to 0. */
const MIN_WEIGHT = 1e-300;

/** The replaceable steps from a pair of rows to a prediction. */
export interface Parts {
  distance: Distance;
  adapter: Adapter;
  kernel: Kernel;
  aggregator: Aggregator;
}

/** {@link Parts} as options: values or built-in names. */
export interface PartOptions {
  /** Default "euclidean". */
  distance?: DistanceInput;
  /** Default "linear". */
  adapter?: AdapterInput;
  /** Default "rbf". */
  kernel?: KernelInput;
  /** Default "weighted_mean". */
  aggregator?: AggregatorInput;
}

/** The reference points of a kernel average, and its parts. */
export interface SmootherOptions extends PartOptions {
  points: MatrixInput;
  /** One value per point, or a matrix with a row per point. */
  targets: VectorInput | DenseMatrix;
  /** One positive weight per point. */
  weights?: VectorInput;
  /** Splits the columns into one or two blocks of these widths, each with its own distance. */
  blocks?: readonly number[];
}

/** The validated data of {@link SmootherOptions}. */
export interface Sample {
  points: MatrixData;
  targets: MatrixData;
  /** The largest is 1. */
  weights?: Float64Array;
  /** The largest of the given weights, by which `weights` were divided. */
  weightScale: number;
  blocks: number[];
}

/** Validated {@link SmootherOptions}. */
export interface Smoother {
  sample: Sample;
  parts: Parts;
}

/** The rules for {@link PartOptions}. */
export function createPartRules(): Rules<Parts> {
  return {
    distance: rule.optional(createDistanceRule(), "euclidean"),
    adapter: rule.optional(createAdapterRule(), "linear"),
    kernel: rule.optional(createKernelRule(), "rbf"),
    aggregator: rule.optional(createAggregatorRule(), "weighted_mean"),
  };
}

/** {@link SmootherOptions} once {@link createSmootherRules} have read them. */
export type SmootherFields = Omit<SmootherOptions, keyof Parts> & Parts;

/** The rules for {@link SmootherOptions}. {@link toSmoother} validates the data. */
export function createSmootherRules(): Rules<SmootherFields> {
  return {
    points: rule.unchecked(),
    targets: rule.unchecked(),
    weights: rule.unchecked(),
    blocks: rule.optional(rule.list(rule.integer({ min: 1 }))),
    ...createPartRules(),
  };
}

function readTargets(where: string, input: SmootherOptions["targets"], rows: number): MatrixData {
  if (isList(input)) {
    return new DenseMatrix({ rows, columns: 1, values: toVector(where, input, rows) });
  }
  const targets = toMatrix(where, input).toDense();
  if (targets.rows === rows) return targets;
  throw new TunekitError("invalid_input", `${where} has ${targets.rows} rows; expected ${rows}.`);
}

function readWeights(
  where: string,
  input: VectorInput | undefined,
  rows: number,
): Pick<Sample, "weights" | "weightScale"> {
  if (input === undefined) return { weightScale: 1 };
  const weights = toWeights(where, input, rows);
  if (weights.includes(0)) {
    const message = `${where}[${weights.indexOf(0)}] is 0; remove that point instead.`;
    throw new TunekitError("invalid_input", message);
  }
  const weightScale = weights.reduce((a, b) => Math.max(a, b));
  return {
    weights: weights.map((weight) => Math.max(weight / weightScale, MIN_WEIGHT)),
    weightScale,
  };
}

/** Validates the data of {@link SmootherOptions}. */
export function toSmoother(caller: string, fields: SmootherFields): Smoother {
  const { distance, adapter, kernel, aggregator } = fields;
  const points = toMatrix(`${caller}: points`, fields.points).toDense();
  const { rows, columns } = points;
  const blocks = [...(fields.blocks ?? [columns])];
  if (blocks.length > 2 || blocks[0] + (blocks[1] ?? 0) !== columns) {
    const message = `${caller}: blocks must be one or two widths that add up to ${columns}, but is [${blocks}].`;
    throw new TunekitError("invalid_option", message);
  }
  const targets = readTargets(`${caller}: targets`, fields.targets, rows);
  const weights = readWeights(`${caller}: weights`, fields.weights, rows);
  return {
    sample: { points, targets, ...weights, blocks },
    parts: { distance, adapter, kernel, aggregator },
  };
}

/** A validated copy of an adapter's parameters. */
export function toParams(where: string, input: VectorInput, smoother: Smoother): Float64Array {
  const count = smoother.parts.adapter.parameters?.length ?? smoother.sample.blocks.length;
  return rule.vector({ min: 0 })(toVector(where, input, count), where);
}

/** Whether the averages have analytic derivatives in the adapter's parameters. */
export function hasAnalyticGradient({ kernel, adapter, aggregator }: Parts): boolean {
  return Boolean(kernel.derivative && describePart(adapter) && describePart(aggregator));
}

/** The parts as descriptors, or `undefined` if one is custom and so cannot be sent to a worker. */
export function describeParts(parts: Parts): PartOptions | undefined {
  const entries = Object.entries(parts).map(([key, part]) => [key, describePart(part)]);
  return entries.every(([, description]) => description) ? Object.fromEntries(entries) : undefined;
}
