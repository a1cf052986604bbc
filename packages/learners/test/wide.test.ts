import { KernelRidge, SVC, SVR } from "@tunekit/learners";
import { friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { expectClose, predictOutputs, splitTrainTest } from "./tables.js";

const { X, y, Q } = splitTrainTest(friedman1({ rows: 150, columns: 7 }), 101);
const labels = y.map((value) => Math.floor(value / 10));

/** Constant columns change no distance, but this many select the matrix-product path. */
const padColumns = (rows) => rows.map((row) => [...row, ...new Array(140).fill(1)]);

// The first of each pair is in single precision, and the second is too ill-conditioned for it.
describe.each([
  ["KernelRidge", () => new KernelRidge({ alpha: 0.1, lengthScale: 3, smoothness: 0.5 }), y, 1e-6],
  ["KernelRidge with a tiny ridge", () => new KernelRidge({ alpha: 1e-7, gamma: 0.002 }), y, 1e-6],
  ["SVR", () => new SVR(), y, 3e-6],
  ["SVR with a large C", () => new SVR({ C: 1e4, gamma: 0.005, tol: 1e-6 }), y, 1e-3],
  ["SVC", () => new SVC(), labels, 1e-6],
])("%s on a wide dense table", (_, createModel, target, tolerance) => {
  it("predicts as it does from direct distances", async () => {
    const narrow = await createModel().fit(X, target);
    const wide = await createModel().fit(padColumns(X), target);
    const queries = [...Q, ...X];
    expectClose(
      predictOutputs(wide, padColumns(queries)),
      predictOutputs(narrow, queries),
      tolerance,
    );
  });

  it("gives a row the same result alone as among others", async () => {
    const model = await createModel().fit(padColumns(X), target);
    const alone = padColumns(Q).flatMap((row) => predictOutputs(model, [row]));
    expect(alone).toEqual(predictOutputs(model, padColumns(Q)));
  });

  it("gives finite predictions for a distant query", async () => {
    const model = await createModel().fit(padColumns(X), target);
    const far = padColumns([[1e300, -1e300, 1e30, 0, 0, 0, 0]]);
    expect(predictOutputs(model, far).every(Number.isFinite)).toBe(true);
  });
});

it.each([1e-30, 1e30])("SVR on a wide table in units of %d keeps its precision", async (unit) => {
  const scaleRows = (rows) => padColumns(rows).map((row) => row.map((x) => x * unit));
  const createModel = () => new SVR({ standardize: false });
  const expected = predictOutputs(await createModel().fit(X, y), Q);
  expectClose(
    predictOutputs(await createModel().fit(scaleRows(X), y), scaleRows(Q)),
    expected,
    1e-6,
  );
});
