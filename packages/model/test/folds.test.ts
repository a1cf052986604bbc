import { DenseMatrix, Random, SparseMatrix } from "@tunekit/linalg";
import {
  createCvRule,
  groupKFold,
  holdout,
  kFold,
  leaveOneOut,
  overlapSplit,
  planFolds,
  stratifiedKFold,
  timeSeries,
} from "@tunekit/model";
import { sparseRegression } from "@tunekit/model/testing";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";

const toArrays = (folds) => folds.map(({ train, val }) => [[...train], [...val]]);
const createIndices = (count) => Array.from({ length: count }, (_, i) => i);
const computeRange = (counts) => Math.max(...counts) - Math.min(...counts);
const hasKeyOnBothSides = (folds, getKey) =>
  folds.some(({ train, val }) => {
    const seen = new Set([...train].map(getKey));
    return [...val].some((row) => seen.has(getKey(row)));
  });

describe("splitters", () => {
  const codes = fc.array(fc.nat(7), { minLength: 8, maxLength: 80 });
  const checkForAllCodes = (check) =>
    fc.assert(fc.property(codes, fc.integer({ min: 2, max: 5 }), fc.nat(), check), { seed: 1 });

  it("k-fold validates every row once, in folds of nearly equal size", () =>
    checkForAllCodes(({ length }, k, seed) => {
      const folds = toArrays(kFold({ k, seed }).split(length));
      expect(folds.flatMap(([, val]) => val).sort((a, b) => a - b)).toEqual(createIndices(length));
      expect(computeRange(folds.map(([, val]) => val.length))).toBeLessThanOrEqual(1);
      for (const [train, val] of folds)
        expect(train).toEqual(createIndices(length).filter((row) => !val.includes(row)));
    }));

  it("stratified folds distribute each class and the rows evenly", () =>
    checkForAllCodes((labels, k, seed) => {
      const folds = toArrays(stratifiedKFold({ k, seed }).split(labels.length, { labels }));
      expect(computeRange(folds.map(([, val]) => val.length))).toBeLessThanOrEqual(1);
      for (const label of new Set(labels)) {
        expect(
          computeRange(folds.map(([, val]) => val.filter((row) => labels[row] === label).length)),
        ).toBeLessThanOrEqual(1);
      }
    }));

  it("no splitter puts a group on both sides, or leaves a side empty", () =>
    checkForAllCodes((groups, k, seed) => {
      fc.pre(new Set(groups).size >= k);
      const hints = { groups, labels: groups.map((_, row) => row % 2) };
      for (const splitter of [
        kFold({ k, seed }),
        stratifiedKFold({ k }),
        groupKFold({ k }),
        holdout({ seed }),
        leaveOneOut(),
      ]) {
        const folds = splitter.split(groups.length, hints);
        expect(hasKeyOnBothSides(folds, (row) => groups[row])).toBe(false);
        expect(folds.every(({ train, val }) => train.length > 0 && val.length > 0)).toBe(true);
      }
    }));

  it("unshuffled folds are contiguous ranges, and the seed changes shuffled ones", () => {
    expect(toArrays(kFold({ k: 2, shuffle: false }).split(4))).toEqual([
      [
        [2, 3],
        [0, 1],
      ],
      [
        [0, 1],
        [2, 3],
      ],
    ]);
    expect(toArrays(holdout({ shuffle: false }).split(4))).toEqual([[[0, 1, 2], [3]]]);
    expect(kFold({ seed: 1 }).split(50)).not.toEqual(kFold().split(50));
  });

  it("time series folds train only on earlier rows, outside the gap", () => {
    expect(toArrays(timeSeries({ k: 2, gap: 1 }).split(7))).toEqual([
      [
        [0, 1],
        [3, 4],
      ],
      [
        [0, 1, 2, 3],
        [5, 6],
      ],
    ]);
  });

  it("an overlapping split shares the given fraction of the rows", () => {
    const [[train, val]] = toArrays(overlapSplit({ overlap: 0.2 }).split(100));
    expect([train.length, val.length, train.filter((row) => val.includes(row)).length]).toEqual([
      60, 60, 20,
    ]);
  });

  it("names the missing requirement", () => {
    expect(() => kFold().split(3)).toThrow("k_fold needs at least 5 rows, but got 3.");
    expect(() => groupKFold().split(9)).toThrow(/needs groups/);
    expect(() => leaveOneOut().split(20_000)).toThrow(/exceed the limit/);
  });
});

describe("planFolds", () => {
  const A = { X: DenseMatrix.fromRows([[1], [2], [3], [4]]), y: Float64Array.of(3, 5, 7, 9) };
  const plan = (data, cv) => planFolds("f", data, { cv: createCvRule()(cv, "f: cv") });
  const createClassificationData = (y) => ({
    X: DenseMatrix.fromRows(y.map((_, i) => [i])),
    y: Int32Array.from(y),
    classes: ["no", "yes"],
  });

  it("uses 5 folds, or as many as the rows or the largest class allow", () => {
    expect(plan(A).folds).toHaveLength(4);
    expect(plan(createClassificationData([0, 0, 0, 1, 1])).folds).toHaveLength(3);
    expect(plan(createClassificationData(createIndices(20).map((i) => i % 2))).folds).toHaveLength(
      5,
    );
  });

  it.each([undefined, 3, "k_fold", "leave_one_out"])(
    "keeps a class of one row in every training set (cv %s)",
    (cv) => {
      const { folds } = plan(createClassificationData([0, 0, 0, 0, 0, 0, 1]), cv);
      for (const { train } of folds) expect(train).toContain(6);
      expect(folds.flatMap(({ val }) => [...val]).sort()).toEqual(createIndices(6));
    },
  );

  it("does not reduce the fold count for a rare class", () => {
    expect(
      plan(createClassificationData(createIndices(20).map((i) => +(i < 2)))).folds,
    ).toHaveLength(5);
  });

  it("moves the whole group of a class that occurs in one group", () => {
    const groups = Int32Array.of(0, 0, 1, 1, 2, 2);
    const { folds } = plan({ ...createClassificationData([0, 0, 0, 0, 0, 1]), groups });
    expect(folds.map(({ val }) => [...val]).sort()).toEqual([
      [0, 1],
      [2, 3],
    ]);
  });

  it("throws if every class has one row", () => {
    expect(() => plan(createClassificationData([0, 1]))).toThrow("f: every class has only 1 row");
  });

  it.each(["timeSeries", "time-series", "time_series"])("accepts the splitter name %s", (cv) => {
    expect(plan(createClassificationData(createIndices(20).map((i) => i % 2)), cv).ordered).toBe(
      true,
    );
  });

  it("does not split groups, and uses explicit folds unchanged", () => {
    const groups = Int32Array.of(0, 0, 1, 1);
    expect(toArrays(plan({ ...A, groups }).folds).sort()).toEqual([
      [
        [0, 1],
        [2, 3],
      ],
      [
        [2, 3],
        [0, 1],
      ],
    ]);
    const own = plan(A, [
      { train: [0, 1], val: [2] },
      { train: [0, 1, 2], val: [3] },
    ]);
    expect(toArrays(own.folds)).toEqual([
      [[0, 1], [2]],
      [[0, 1, 2], [3]],
    ]);
    expect([own.ordered, plan(A).ordered, plan(A, timeSeries({ k: 2 })).ordered]).toEqual([
      true,
      false,
      true,
    ]);
  });

  it.each([
    [[{ train: [0, 1], val: [1] }], "f: cv[0]: row 1 is in both train and val."],
    [[{ train: [0, 0], val: [1] }], "row 0 is in train twice"],
    [[{ train: [0], val: [4] }], "cv[0].val[0] is 4"],
    [[{ train: [true, false], val: [1] }], "not a mask"],
    [[{ train: [0], val: [] }], "val is empty"],
    [5, "asks for 5 folds, but there are only 4 rows"],
  ])("rejects the cv %j", (cv, message) => expect(() => plan(A, cv)).toThrow(message));

  it("excludes rows of weight 0, as if they were absent", () => {
    const weights = Float64Array.of(1, 0, 1, 1);
    expect(toArrays(plan({ ...A, weights }).folds).sort()).toEqual([
      [[0, 2], [3]],
      [[0, 3], [2]],
      [[2, 3], [0]],
    ]);
    expect(
      toArrays(
        plan({ ...A, weights }, [
          { train: [0, 1], val: [2] },
          { train: [0], val: [1] },
        ]).folds,
      ),
    ).toEqual([[[0], [2]]]);
  });

  it.each([DenseMatrix, SparseMatrix])(
    "keeps duplicate rows in one fold, with or without groups (%o)",
    (Class) => {
      const { X, y } = sparseRegression({ rows: 60, columns: 3 });
      const data = { X: Class.fromRows([...X, ...X]), y: Float64Array.from([...y, ...y]) };
      expect(hasKeyOnBothSides(plan(data).folds, (row) => row % 60)).toBe(false);
      const groups = Int32Array.from(createIndices(120), (row) =>
        row < 60 ? row : 60 + ((row - 60) >> 1),
      );
      expect(hasKeyOnBothSides(plan({ ...data, groups }).folds, (row) => (row % 60) >> 1)).toBe(
        false,
      );
    },
  );

  it("passes groups of duplicate rows to a splitter, unless it declares requiresGroups", () => {
    const { X, y } = sparseRegression({ rows: 60, columns: 3 });
    const data = { X: DenseMatrix.fromRows([...X, ...X]), y: Float64Array.from([...y, ...y]) };
    const { split } = kFold();
    expect(plan(data, { split }).groups).toHaveLength(120);
    expect(plan(data, { split, requiresGroups: true }).groups).toBeUndefined();
    expect(() => plan(data, "group_k_fold")).toThrow("needs groups");
  });

  it("does not group chance duplicates in discrete data", () => {
    const random = new Random(1);
    const rows = createIndices(300).map(() => [random.drawInteger(3), random.drawInteger(4)]);
    const y = Float64Array.from(rows, ([a, b]) => a + b + random.drawInteger(2));
    expect(plan({ X: DenseMatrix.fromRows(rows), y }).groups).toBeUndefined();
  });
});
