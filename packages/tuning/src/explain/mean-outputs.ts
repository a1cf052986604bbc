import { type Matrix, range } from "@tunekit/linalg";
import type { ColumnGroups } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import type { Model } from "../learner.js";
import { RowSplicer } from "./row-splicer.js";

/**
 * Computes a partial dependence (Friedman, 2001): for each row of `donors`, the mean of the model's
 * `output` over the rows of X when they all take the donor's values of `group`.
 */
export function* computeMeanOutputs(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
  { donors, group, output }: { donors: Matrix; group: number; output: number },
): Steps<Float64Array> {
  const interval = { ranks: range(groups.count), start: group, end: group + 1 };
  const splices = range(donors.rows)
    .values()
    .flatMap((donor) => Array.from(range(X.rows), (row) => ({ row, donor, ...interval })));
  const means = new Float64Array(donors.rows);
  yield* new RowSplicer(X, donors, groups).predict(model, splices, ({ donor }, outputs, index) => {
    means[donor] += outputs.get(index, output) / X.rows;
  });
  return means;
}
