// The part of the estimator contract that concerns typed features and missing values.
import { Random, range } from "@tunekit/linalg";
import type { Feature } from "../features/feature.js";
import { FeatureMatrix } from "../features/feature-matrix.js";
import {
  assertClose,
  assertRejects,
  assertTrue,
  type ContractFixture,
} from "./contract-fixture.js";

const FEATURES: Feature[] = [
  ...Array.from(range(4), (): Feature => ({ kind: "number" })),
  { kind: "category", categoryCount: 3 },
];

/** Appends an uninformative category to each row, and removes a few values. */
function createTypedRows(X: number[][], features = FEATURES): FeatureMatrix {
  const rows = X.map((row, i) => [...row, i % 3].map((x, j) => (i % 29 === j ? Number.NaN : x)));
  return FeatureMatrix.fromFeatureRows(rows, features);
}

/** The checks, by name. */
export const FEATURE_CHECKS: Record<string, (fixture: ContractFixture) => Promise<void>> = {
  async "fits typed features with missing values, on any number of threads"(fixture) {
    const [X, testX] = [createTypedRows(fixture.X), createTypedRows(fixture.testX)];
    const model = await fixture.fit(X, fixture.y, { threads: 1 });
    const isComplete = (row: number): boolean => row % 29 >= FEATURES.length;
    const rows = range(testX.rows).filter(isComplete);
    const testY = Array.from(rows, (row) => fixture.testY[row]);
    const score = model.score(testX.selectRows(rows), testY as number[]);
    assertTrue(score > 0.5, `the held-out score is only ${score}`);
    const expected = fixture.predictOutputs(model, testX);
    const threaded = await fixture.fit(X, fixture.y, { threads: 2 });
    assertClose(fixture.predictOutputs(threaded, testX), expected, 0);
    assertClose(fixture.predictOutputs(fixture.load(JSON.stringify(model)), testX), expected, 0);
    assertClose(fixture.predictOutputs(model, testX.toRows()), expected, 0);

    const retyped = createTypedRows(fixture.testX, FEATURES.with(4, { kind: "number" }));
    await assertRejects(() => model.predict(retyped), "invalid_input", /column 4 is number/);
    await assertRejects(() => model.predict([[1, 1, 1, 1, 3]]), "invalid_input", /row 0, column 4/);
  },

  async "receives missing values and category codes only if it declares them"(fixture) {
    const X = createTypedRows(fixture.X);
    const model = await fixture.fit(X);
    const { missingValues, categories } = model.capabilities;
    const encoded = model.encodeFeatures(X).toDense();
    const hasMissing = encoded.getColumn(0).includes(Number.NaN);
    assertTrue(hasMissing === missingValues, `missingValues is ${missingValues}`);
    const hasCodes = encoded.getColumn(encoded.columns - 1).includes(2);
    assertTrue(hasCodes === categories, `categories is ${categories}`);
  },

  async "learns from NaN in a plain matrix if it declares missingValues"(fixture) {
    if (!fixture.create().capabilities.missingValues) return;
    const random = new Random(3);
    const labels = fixture.X.map(() => random.drawInteger(2));
    const X = labels.map((label) => [label ? Number.NaN : 1, random.normal(), 0, 0]);
    const score = (await fixture.fit(X, labels)).score(
      X.map((row) => row.with(1, 0)),
      labels,
    );
    assertTrue(score > 0.9, `the score on a target that is the missingness is only ${score}`);
  },
};
