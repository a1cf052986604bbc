// A stack whose weights and hyperparameters are fixed, so that a fit trains each base learner once.
import type { FitContext, Label } from "@tunekit/model";
import {
  crossValPredict,
  type Dataset,
  getClasses,
  isModel,
  type Trainable,
} from "@tunekit/tuning";
import { MACHINE_CLASSES } from "../base-learners/classes.js";
import {
  formatMachineLabel,
  getMachineNames,
  getPrefitPredictor,
  type Machine,
} from "../base-learners/machine.js";
import { isOrdered, type ResolvedEnsembleOptions } from "../base-learners/options.js";
import { selectWeightedRows } from "../base-learners/partition-rows.js";
import { drawTrainingSample } from "../base-learners/sample-rows.js";
import { pool } from "../pool.js";
import type { EnsembleState } from "./ensemble-module.js";

/** Returns the options that freeze a fitted stack. Its combiner must hold no training rows. */
export function getFrozenOptions(
  { baseLearners, ...state }: EnsembleState<unknown>,
  { machines }: ResolvedEnsembleOptions,
  classes?: readonly Label[],
): Pick<ResolvedEnsembleOptions, "machines" | "frozen"> {
  const frozenMachines = baseLearners.map(({ fitted }, i) =>
    isModel(fitted)
      ? (fitted.freezeHyperparameters?.() ?? fitted.clone())
      : (machines?.[i] ?? fitted),
  ) as Machine[];
  const sampleSizes = baseLearners.map(({ sampleSize }) => sampleSize ?? Infinity);
  return {
    machines: machines === "precomputed" ? machines : frozenMachines,
    frozen: { state, classes, sampleSizes },
  };
}

/** Refits the base learners of a frozen stack. Returns `undefined` unless its weights apply to `data`. */
export async function refitFrozenStack<State extends EnsembleState<unknown>>(
  allRows: Dataset,
  { frozen, machines, cv, seed }: ResolvedEnsembleOptions,
  context: FitContext,
): Promise<State | undefined> {
  if (!frozen || String(frozen.classes) !== String(getClasses(allRows))) return undefined;
  const data = selectWeightedRows(allRows);
  const learners = Array.isArray(machines) ? machines : [];
  const names = getMachineNames(learners);
  const indices = [...learners.keys()].filter((i) => !getPrefitPredictor(learners[i]));
  const results = await crossValPredict(
    { data, folds: [], ordered: isOrdered(cv) },
    indices.map((i) => ({
      label: formatMachineLabel(context.caller, i, names[i]),
      learner: learners[i] as Trainable,
      strategy: "retune",
      sample: drawTrainingSample(data, frozen.sampleSizes[i], seed + i),
    })),
    { ...context, stage: "machines", workers: { pool, classes: MACHINE_CLASSES } },
  );
  const baseLearners = names.map((name, i) => ({
    name,
    fitted: results[indices.indexOf(i)]?.fitted,
  }));
  return { ...frozen.state, baseLearners } as State;
}
