import { DenseMatrix, type MatrixInput, TunekitError, toMatrix, Workspace } from "@tunekit/linalg";
import { CHUNK_SIZE, DistanceEvaluator } from "./distance-evaluator.js";
import { toSimdDistance } from "./simd-distance.js";
import { createDistanceRule, type DistanceInput } from "./table.js";

/** The distance from each row of A to each row of B, as a matrix with a row per row of A. */
export function pairwiseDistances(
  A: MatrixInput,
  B: MatrixInput,
  distance: DistanceInput = "euclidean",
): DenseMatrix {
  const part = createDistanceRule()(distance, "pairwiseDistances: distance");
  const a = toMatrix("pairwiseDistances: A", A).toDense();
  const b = toMatrix("pairwiseDistances: B", B).toDense();
  if (a.columns !== b.columns) {
    const message = `pairwiseDistances: A has ${a.columns} columns, but B has ${b.columns}.`;
    throw new TunekitError("invalid_input", message);
  }
  const result = new DenseMatrix({ rows: a.rows, columns: b.rows });
  const workspace = Workspace.borrow(8 * (b.rows + CHUNK_SIZE) * (b.columns + 5));
  const evaluator = new DistanceEvaluator(workspace, toSimdDistance(part), [b.columns], b.rows);
  const out = workspace.allocateFloat64(b.rows);
  evaluator.points.values.set(b.values);
  for (let i = 0; i < a.rows; i++) {
    evaluator.setQuery(a, i);
    evaluator.computeDistances(0, b.rows, out.address, b.rows);
    const distances = out.values;
    for (let j = 0; j < b.rows; j++) result.values[j * a.rows + i] = distances[j];
  }
  workspace.release();
  return result;
}
