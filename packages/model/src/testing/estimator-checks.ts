import { DenseMatrix, isTunekitError, Random, SparseMatrix } from "@tunekit/linalg";
import type { Classifier } from "../estimator/classifier.js";
import type { OutOfFoldOutputs } from "../estimator/contract.js";
import { createDocument } from "../saved/document.js";
import {
  assertClose,
  assertRejects,
  assertTrue,
  ContractFixture,
  type ContractOptions,
  catchError,
  type Model,
  type RowMapper,
} from "./contract-fixture.js";
import { FEATURE_CHECKS } from "./feature-checks.js";

const mapCells = (X: number[][], f: (x: number, j: number) => number): number[][] =>
  X.map((row) => row.map(f));

/** Fits in other units, and compares the predictions after converting them back. */
async function checkUnits(
  fixture: ContractFixture,
  factors: number[],
  shift: number,
  yFactor: number,
): Promise<void> {
  const { X, y, testX, isRegression, targetKind } = fixture;
  const yShift = targetKind === "real" ? shift : 0;
  const convert: RowMapper = (rows) => mapCells(rows, (x, j) => (x + shift) * factors[j]);
  const targets = isRegression ? y.map((value) => ((value as number) + yShift) * yFactor) : y;
  const outputs = fixture.predictOutputs(await fixture.fit(convert(X), targets), convert(testX));
  const expected = await fixture.fitPredict();
  const restored = outputs.map((value) => {
    if (targetKind === "times") return value - outputs[0] + expected[0];
    return isRegression ? value / yFactor - yShift : value;
  });
  assertClose(restored, expected, fixture.tolerance);
}

function assertSameField(loaded: Model, model: Model, key: keyof Model & string): void {
  const isEqual = JSON.stringify(loaded[key]) === JSON.stringify(model[key]);
  assertTrue(isEqual, `the ${key} differ after loading`);
}

/** Yields every field of a stored model, as its parent object and key. */
function* iterateFields(value: unknown): Generator<[Record<string, unknown>, string]> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    yield [value as Record<string, unknown>, key];
    yield* iterateFields(item);
  }
}

/** An invalid replacement for `value`. Base64 text is truncated or partly overwritten. */
function generateCorruptValue(value: unknown, random: Random): unknown {
  if (typeof value === "string" && value.length > 16) {
    const at = 4 * random.drawInteger(value.length / 4 - 2);
    const swapped = `${value.slice(0, at)}${["AAAA", "////", "f39/"][random.drawInteger(3)]}${value.slice(at + 4)}`;
    return random.drawInteger(3) === 0 ? value.slice(0, 32 * Math.floor(at / 32)) : swapped;
  }
  return [null, -1, 0, 0.5, 1e9, "x", [], {}][random.drawInteger(8)];
}

const CHECKS: Record<string, (fixture: ContractFixture) => Promise<void>> = {
  async "fits a strong signal"(fixture) {
    const score = await fixture.fitScore();
    assertTrue(score > (fixture.isRegression ? 0.5 : 0.75), `the held-out score is only ${score}`);
  },

  async "predicts in the documented form"(fixture) {
    const model = await fixture.fit();
    if (model.task === "regression") {
      return assertTrue(model.predict(fixture.testX) instanceof Float64Array, "not a Float64Array");
    }
    assertTrue(model.classes.join() === "apple,fig,pear", `the classes are ${model.classes}`);
    const labels = model.predict(fixture.testX);
    for (const [i, row] of model.predictProba(fixture.testX).entries()) {
      assertTrue(row.length === 3 && row.every((p) => p >= 0), `row ${i} is ${row}`);
      assertClose([row[0] + row[1] + row[2]], [1], 1e-9);
      const argmaxLabel = model.classes[row.indexOf(Math.max(...row))];
      assertTrue(labels[i] === argmaxLabel, `label ${i} is not the most probable class`);
    }
  },

  async "replaces the previous fit on a refit"(fixture) {
    const reversedX = fixture.testX.map((row) => row.toReversed());
    const model = await fixture.fit(reversedX, fixture.testY);
    fixture.predictOutputs(model);
    await fixture.fit(fixture.X, fixture.y, {}, model);
    assertClose(fixture.predictOutputs(model), await fixture.fitPredict(), 0);
  },

  async "clones to an unfitted model that fits identically"(fixture) {
    const model = await fixture.fit();
    const copy = model.clone();
    assertTrue(!copy.isFitted, "the clone is fitted");
    const actual = await fixture.fitPredict(fixture.X, fixture.y, {}, copy);
    assertClose(actual, fixture.predictOutputs(model), 0);
  },

  async "predicts each row independently of its batch"(fixture) {
    const model = await fixture.fit();
    const alone = fixture.testX.flatMap((row) => fixture.predictOutputs(model, [row]));
    assertClose(alone, fixture.predictOutputs(model), 1e-9);
  },

  async "neither modifies nor retains the caller's data"(fixture) {
    const X = DenseMatrix.fromRows(fixture.X);
    const y = fixture.isRegression ? Float64Array.from(fixture.y as number[]) : [...fixture.y];
    const sampleWeight = Float64Array.from(fixture.y, (_, i) => 1 + (i % 3));
    const serializeData = (): string => [X.values, y, sampleWeight].join();
    const before = serializeData();
    const model = await fixture.fit(X, y, { sampleWeight });
    const saved = JSON.stringify(model);
    fixture.predictOutputs(model, X);
    assertTrue(serializeData() === before, "the data changed");
    for (const list of [X.values, y, sampleWeight]) list.fill(1);
    assertTrue(JSON.stringify(model) === saved, "the model still refers to the caller's data");
  },

  async "gives the same result for rows, dense and sparse matrices"(fixture) {
    const [X, queries] = [fixture.X, fixture.testX].map((rows) =>
      mapCells(rows, (x) => (Math.abs(x) < 0.4 ? 0 : x)),
    );
    const expected = fixture.predictOutputs(await fixture.fit(X), queries);
    for (const convert of [DenseMatrix.fromRows, SparseMatrix.fromRows]) {
      const actual = fixture.predictOutputs(await fixture.fit(convert(X)), convert(queries));
      assertClose(actual, expected, fixture.tolerance);
    }
  },

  "is equivariant to the units of X and y": (fixture) =>
    checkUnits(fixture, [1000, 0.01, 3, 1], 50, 700),

  "handles magnitudes from 1e-100 to 1e100": async (fixture) => {
    await checkUnits(fixture, [1e-100, 1e100, 1, 1e-50], 0, 1e100);
    await checkUnits(fixture, [1e100, 1e100, 1e-100, 1e-100], 0, 1e-100);
  },

  async "handles large means with a small variance"(fixture) {
    const [y, testY] = [fixture.y, fixture.testY].map((targets) =>
      fixture.isRegression && fixture.targetKind === "real"
        ? targets.map((value) => (value as number) + 1e9)
        : targets,
    );
    const score = await fixture.fitScore((X) => mapCells(X, (x) => x + 1e9), y, testY);
    assertClose([score], [await fixture.fitScore()], 0.05);
  },

  async "ignores rows of weight zero"(fixture) {
    const sampleWeight = fixture.y.map((_, i) => (i % 6 === 0 ? 0 : 1 + (i % 2)));
    const X = fixture.X.map((row, i) => (sampleWeight[i] ? row : row.map((x) => 50 - 9 * x)));
    const y = fixture.y.map((value, i) => (sampleWeight[i] || !fixture.isRegression ? value : 1e4));
    const expected = await fixture.fitPredict(fixture.X, fixture.y, { sampleWeight });
    assertClose(await fixture.fitPredict(X, y, { sampleWeight }), expected, fixture.tolerance);
  },

  async "uses sample weights, independently of their scale"(fixture) {
    const { X, y } = fixture;
    const fitWithWeights = (scale: number): Promise<number[]> =>
      fixture.fitPredict(X, y, { sampleWeight: X.map(([a, b]) => (a > b ? 8 : 1) * scale) });
    const weighted = await fitWithWeights(1);
    assertTrue(weighted.join() !== (await fixture.fitPredict()).join(), "weights have no effect");
    assertClose(await fitWithWeights(2 ** -20), weighted, fixture.tolerance);
  },

  async "fits degenerate tables"(fixture) {
    const { X, testX, isRegression } = fixture;
    const score = await fixture.fitScore((rows) => rows.map((row) => [...row, 0.1, row[0]]));
    assertTrue(score > 0.4, `with a constant and a repeated column, the score is ${score}`);
    fixture.predictOutputs(await fixture.fit(X.map(([x]) => [x])), [[0.5]]);
    const fourTargets = isRegression ? [3, 5, 7, 9] : ["a", "a", "b", "b"];
    fixture.predictOutputs(await fixture.fit([[1], [2], [3], [4]], fourTargets), [[5]]);
    const row = [0, 1, 1];
    const tiedTargets = isRegression ? [1, 2, 3, 4] : [true, false, true, false];
    const tied = await fixture.fit([row, row, row, row], tiedTargets);
    if (fixture.targetKind === "times")
      return assertClose(fixture.predictOutputs(tied, [row]), [0], 0);
    assertClose(fixture.predictOutputs(tied, [row]), isRegression ? [2.5] : [0.5, 0.5], 0.2);
    if (!isRegression) return;
    const constantOutputs = await fixture.fitPredict(X, new Array(X.length).fill(0.3));
    assertClose(constantOutputs, new Array(testX.length).fill(0.3), 1e-12);
  },

  async "rejects invalid input, and names its location"(fixture) {
    const { X, y, create } = fixture;
    const assertInvalidInput = (action: () => unknown, pattern: RegExp): Promise<void> =>
      assertRejects(action, "invalid_input", pattern);
    const invalidValue = create().capabilities.missingValues ? -Infinity : Number.NaN;
    for (const value of [Number.NaN, Infinity]) {
      const invalidX = X.with(3, X[3].with(2, value || invalidValue));
      await assertInvalidInput(() => fixture.fit(invalidX), /row 3, column 2/);
      await assertInvalidInput(() => fixture.fit(X, y.with(5, value)), /y\[5\]/);
    }
    await assertInvalidInput(() => fixture.fit([], []), /empty/);
    await assertInvalidInput(() => fixture.fit(X.with(4, [1])), /row 4/);
    await assertInvalidInput(() => fixture.fit(X, y.slice(1)), /89.*90/);
    const sampleWeight = y.map(() => -1);
    await assertInvalidInput(() => fixture.fit(X, y, { sampleWeight }), /sampleWeight\[0\]/);
    const misspelledOptions: object = { thread: 1 };
    await assertRejects(() => fixture.fit(X, y, misspelledOptions), "invalid_option", /threads/);
    await assertRejects(() => create().clone({ nonsense: 1 }), "invalid_option", /nonsense/);
    await assertRejects(() => create().predict(X), "not_fitted", /fit/);
    const model = await fixture.fit();
    await assertInvalidInput(() => model.predict([[1, 2]]), /2 columns.*4/);
    await assertInvalidInput(() => model.predict([[1, invalidValue, 1, 1]]), /row 0, column 1/);
  },

  async "gives the same result on any number of threads"(fixture) {
    const fitWithThreads = (threads: number): Promise<number[]> =>
      fixture.fitPredict(fixture.X, fixture.y, { threads });
    assertClose(await fitWithThreads(3), await fitWithThreads(1), 0);
  },

  async "keeps its earlier fit when a fit is aborted"(fixture) {
    const model = await fixture.fit();
    const expected = fixture.predictOutputs(model);
    const controller = new AbortController();
    const refit = fixture.fit(fixture.testX, fixture.testY, { signal: controller.signal }, model);
    controller.abort();
    const reason = await catchError(() => refit);
    assertTrue(reason === controller.signal.reason, `the fit ended with ${reason}`);
    assertClose(fixture.predictOutputs(model), expected, 0);
  },

  async "is unaffected by a concurrent fit of another model"(fixture) {
    const [model] = await Promise.all([fixture.fit(), fixture.fit(fixture.testX, fixture.testY)]);
    assertClose(fixture.predictOutputs(model), await fixture.fitPredict(), 0);
  },

  async "keeps the result of the latest call when two fits overlap"(fixture) {
    const model = fixture.create();
    const repeat = <T>(list: T[]): T[] => [...list, ...list.toReversed()];
    await Promise.all([
      fixture.fit(repeat(fixture.X), repeat(fixture.y), {}, model),
      fixture.fit(fixture.testX, fixture.testY, {}, model),
    ]);
    const expected = await fixture.fitPredict(fixture.testX, fixture.testY);
    assertClose(fixture.predictOutputs(model), expected, 0);
  },

  async "fits a class of one row"(fixture) {
    if (fixture.isRegression) return;
    const model = (await fixture.fit(fixture.X, fixture.y.with(7, "quince"))) as Classifier;
    assertTrue(model.classes.includes("quince"), `the classes are ${model.classes}`);
    const score = model.score(fixture.testX, fixture.testY);
    assertTrue(score > 0.7, `the held-out score is only ${score}`);
  },

  async "accepts its own hyperparameters as options"(fixture) {
    const model = await fixture.fit();
    const expected = model.hyperparameters;
    const refitted = await fixture.fit(fixture.X, fixture.y, {}, model.clone(expected));
    const actual = Object.keys(expected).map((name) => refitted.hyperparameters[name]);
    assertClose(actual, Object.values(expected), 1e-9);
  },

  async "has the capabilities that it declares"(fixture) {
    const model = await fixture.fit();
    const { innerCv, outOfFold } = model.capabilities;
    if (innerCv) await fixture.fitPredict(fixture.X, fixture.y, {}, model.clone({ cv: 3 }));
    if (outOfFold) {
      let rowCount = 0;
      const onOutOfFold = ({ rows }: OutOfFoldOutputs): void => {
        rowCount = rows.length;
      };
      await fixture.fit(fixture.X, fixture.y, { onOutOfFold });
      assertTrue(rowCount > 0, "fit did not pass any row to onOutOfFold");
    }
    const classCount = fixture.isRegression ? 0 : 3;
    const size = { rowCount: 90, columnCount: 4, valuesPerRow: 4, classCount };
    const cost = fixture.create().estimateFitCost?.(size) ?? 0;
    assertTrue(cost >= 0 && cost < Infinity, `estimateFitCost returns ${cost}`);
    const frozen = model.freezeHyperparameters?.();
    if (!frozen) return;
    const { trials } = (await fixture.fit(fixture.X, fixture.y, {}, frozen)).diagnostics;
    assertTrue(trials.length === 0, `with frozen hyperparameters it ran ${trials.length} trials`);
  },

  async "returns uniform diagnostics, before and after saving"(fixture) {
    const model = await fixture.fit();
    const { validation, trials, warnings } = model.diagnostics;
    assertTrue(!validation || validation.loss >= 0, `the validation loss is ${validation?.loss}`);
    for (const { params, loss } of trials) {
      assertTrue(params && loss >= 0, "a trial lacks params or loss");
    }
    for (const text of warnings) assertTrue(text.endsWith("."), `a warning is "${text}"`);
    assertSameField(fixture.load(model.toJSON()), model, "diagnostics");
  },

  async "predicts identically after saving and loading"(fixture) {
    const model = await fixture.fit();
    const text = JSON.stringify(model);
    const loaded = fixture.load(JSON.parse(text));
    assertClose(fixture.predictOutputs(loaded), fixture.predictOutputs(model), 0);
    assertSameField(loaded, model, "hyperparameters");
    assertTrue(loaded.toJSON().checksum === model.toJSON().checksum, "the checksums differ");
  },

  async "rejects a truncated, altered or newer file"(fixture) {
    const saved = (await fixture.fit()).toJSON();
    const text = JSON.stringify(saved);
    const assertInvalidModel = (json: unknown, pattern: RegExp): Promise<void> =>
      assertRejects(() => fixture.load(json), "invalid_model", pattern);
    await assertInvalidModel(text.slice(0, -9), /truncated/);
    await assertInvalidModel(text.replace('"features":4', '"features":5'), /altered/);
    await assertInvalidModel({ ...saved, version: 99 }, /99.*newer/);
  },

  async "gives a result or a typed error for a forged file"(fixture) {
    const text = JSON.stringify((await fixture.fit()).toJSON().model);
    const random = new Random(1);
    for (let trial = 0; trial < 40; trial++) {
      const stored = JSON.parse(text);
      const fields = [...iterateFields(stored)];
      const [parent, key] = fields[random.drawInteger(fields.length)];
      parent[key] = generateCorruptValue(parent[key], random);
      try {
        fixture.predictOutputs(fixture.load(createDocument(stored)));
      } catch (error) {
        assertTrue(isTunekitError(error), `with a wrong ${key}: ${(error as Error).stack}`);
      }
    }
  },
};

/**
 * The estimator contract, as named checks for any test runner: `for (const { name, run } of
 * estimatorChecks(() => new Lasso())) it(name, run)`.
 */
export function estimatorChecks(
  create: () => Model,
  options: ContractOptions = {},
): { name: string; run: () => Promise<void> }[] {
  return Object.entries({ ...CHECKS, ...FEATURE_CHECKS }).map(([name, check]) => ({
    name,
    run: () => check(new ContractFixture(create, options)),
  }));
}
