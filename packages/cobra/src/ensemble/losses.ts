import type { Diagnostics } from "@tunekit/model";
import { getPredictors, type MachinesOption } from "../base-learners/predict-base-learners.js";
import type { EnsembleState } from "./ensemble-module.js";
import type { MachineReport } from "./types.js";

/**
 * Computes the weighted mean of `computeRowLoss` for the ensemble and for each base learner, over
 * the rows where `heldOut` is not NaN. All outputs are column-major.
 */
export function computeLosses(
  { y, weights }: { y: ArrayLike<number>; weights?: Float64Array },
  heldOut: Float64Array,
  baseOutputs: Float64Array | undefined,
  computeRowLoss: (outputs: Float64Array, row: number) => number,
): EnsembleState<unknown>["losses"] {
  function computeMeanLoss(outputs: Float64Array): number {
    let lossSum = 0;
    let weightSum = 0;
    for (let row = 0; row < y.length; row++) {
      if (Number.isNaN(heldOut[row])) continue;
      const weight = weights?.[row] ?? 1;
      lossSum += weight * computeRowLoss(outputs, row);
      weightSum += weight;
    }
    return weightSum > 0 ? lossSum / weightSum : Infinity;
  }
  const machines: number[] = [];
  for (let start = 0; baseOutputs && start < baseOutputs.length; start += heldOut.length) {
    machines.push(computeMeanLoss(baseOutputs.subarray(start, start + heldOut.length)));
  }
  return { ensemble: computeMeanLoss(heldOut), machines };
}

/** Returns each base learner's name, loss and fitted model. */
export function getMachineReports(
  { baseLearners, losses }: EnsembleState<unknown>,
  options: MachinesOption,
): MachineReport[] {
  const models = getPredictors(baseLearners, options);
  return losses.machines.map((cvLoss, i) =>
    baseLearners[i]
      ? { name: baseLearners[i].name, cvLoss, model: models[i] }
      : { name: `machines[${i}]`, cvLoss },
  );
}

/** Returns the diagnostics that every ensemble has. */
export function getLossDiagnostics(
  metric: string,
  { cvLoss, machines }: { cvLoss: number; machines: MachineReport[] },
): Partial<Diagnostics> {
  const baseLearners = machines.map(({ name, cvLoss: loss }) => ({ name, loss }));
  return { validation: { metric, loss: cvLoss, baseLearners } };
}
