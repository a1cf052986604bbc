// Held-out outputs from one fit of a learner, instead of one fit per fold.
import { range, take } from "@tunekit/linalg";
import { type Fold, type OutOfFoldOutputs, selectData } from "@tunekit/model";
import { type Dataset, findPresentClasses, getClasses } from "./dataset.js";
import { type FitLearnerOptions, fitLearner } from "./fit-learner.js";
import type { Fitted, Model } from "./learner.js";
import { predictOutputs } from "./predict-outputs.js";

/** Returns the ascending indices of the rows that some fold validates. */
export function findValidatedRows(rowCount: number, folds: Fold[]): Int32Array {
  const isValidated = new Uint8Array(rowCount);
  for (const { val } of folds) for (const row of val) isValidated[row] = 1;
  return range(rowCount).filter((row) => isValidated[row]);
}

/** Returns a predicate for membership in `rows`, which are indices below `rowCount`. */
export function createRowFilter(rowCount: number, rows: Int32Array): (row: number) => boolean {
  const isMember = new Uint8Array(rowCount);
  for (const row of rows) isMember[row] = 1;
  return (row) => isMember[row] === 1;
}

/**
 * Fits `learner` once, to `sample` or to all rows. Returns its column-major outputs for the validated
 * rows, which it reports itself for its training rows and predicts for the others, and NaN elsewhere.
 * Without a `sample`, a learner that cross-validates itself uses `folds`.
 */
export async function fitWithHeldOutOutputs(
  learner: Model,
  { data, folds }: { data: Dataset; folds: Fold[] },
  sample: Int32Array | undefined,
  options: FitLearnerOptions,
): Promise<{ fitted: Fitted; outputs: Float64Array }> {
  const rowCount = data.X.rows;
  const classes = getClasses(data);
  const training = sample ? selectData(data, sample) : data;
  const trainingClasses = findPresentClasses(training);
  const outputs = new Float64Array(rowCount * (classes?.length ?? 1)).fill(Number.NaN);
  function storeOutputs(rows: Int32Array, values: Float64Array, valueClasses = classes): void {
    for (let c = 0; c < (classes?.length ?? 1); c++) {
      const start = (classes ? (valueClasses ?? classes).indexOf(classes[c]) : 0) * rows.length;
      for (const [i, row] of rows.entries()) {
        outputs[c * rowCount + row] = start < 0 ? 0 : values[start + i];
      }
    }
  }
  const onOutOfFold = ({ rows, outputs: values }: OutOfFoldOutputs): void =>
    storeOutputs(sample ? take(sample, rows) : rows, values, trainingClasses);
  const usesFolds = !sample && learner.capabilities.innerCv;
  const model = usesFolds ? learner.clone({ cv: folds }) : learner;
  const fitted = await fitLearner(model, training, { ...options, onOutOfFold });
  // The folds are left out of the options, where they would be saved.
  if (usesFolds) return { fitted: (fitted as Model).copy({ cv: undefined }), outputs };
  if (!sample) return { fitted, outputs };

  const isSampled = createRowFilter(rowCount, sample);
  const rows = findValidatedRows(rowCount, folds).filter((row) => !isSampled(row));
  if (rows.length > 0) {
    storeOutputs(rows, predictOutputs(fitted, data.X.selectRows(rows), classes, trainingClasses));
  }
  return { fitted, outputs };
}
