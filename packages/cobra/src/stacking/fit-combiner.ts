import type { DenseMatrix } from "@tunekit/linalg";
import type { FitContext } from "@tunekit/model";
import { crossValPredict, type Dataset, type FoldFunction } from "@tunekit/tuning";
import type { Calibration, CombinerFit } from "../ensemble/types.js";

/** Fits a combiner to all calibration rows, and cross-validates it. */
export async function fitCombiner<Data extends Dataset, Combiner>(
  { data, plan, outOfFold = data.X }: Calibration<Data>,
  fit: (training: typeof data, signal?: AbortSignal) => Combiner | Promise<Combiner>,
  predict: (combiner: Combiner, X: DenseMatrix) => Float64Array,
  { caller, signal }: FitContext,
): Promise<CombinerFit<Combiner>> {
  const combiner = await fit(data, signal);
  const learner: FoldFunction = async (training, rows) =>
    predict(await fit(training as typeof data, signal), outOfFold.selectRows(rows));
  const [{ outputs }] = await crossValPredict(
    { ...plan, data: { ...data, inputs: undefined } },
    [{ label: `${caller}: the combiner`, learner, strategy: "folds_only" }],
    { signal },
  );
  return { combiner, heldOut: outputs };
}
