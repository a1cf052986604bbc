import { Random } from "@tunekit/linalg";
import { Study, tuneParameters } from "@tunekit/tuning";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";

const PLANE = {
  x: { type: "float", low: -5, high: 10 },
  y: { type: "float", low: 0, high: 15 },
} as const;
const MIXED = {
  rate: { type: "float", low: 1e-4, high: 1, log: true },
  depth: { type: "int", low: 1, high: 12 },
  kernel: { type: "categorical", choices: ["rbf", "cauchy", null] },
} as const;

const computeBowl = ({ x, y }) => (x - 7) ** 2 + 3 * (y - 2) ** 2;
const computeMixed = ({ rate, depth, kernel }) =>
  (Math.log10(rate) + 3) ** 2 + (depth - 9) ** 2 / 10 + (kernel === null ? 0 : 1);
const countDistinct = (trials) => new Set(trials.map(({ params }) => JSON.stringify(params))).size;

function runTrials(study, count) {
  for (let i = 0; i < count; i++) {
    const trial = study.suggestTrial();
    study.reportTrial(trial, trial.params.depth === 2 ? Number.NaN : computeMixed(trial.params));
  }
}

describe("tuneParameters", () => {
  it.each([0, 1, 2])("finds the minimum of a mixed space with seed %i", async (seed) => {
    const { params, score, history, status } = await tuneParameters(computeMixed, {
      searchSpace: MIXED,
      seed,
    });
    expect(params).toEqual({ rate: expect.closeTo(1e-3, 4), depth: 9, kernel: null });
    expect(score).toBe(Math.min(...history.map((trial) => trial.score)));
    expect([history.length, countDistinct(history), status]).toEqual([50, 50, "max_evaluations"]);
  });

  it.each([1e-200, 1, 1e300])("finds a minimum whose scores are scaled by %d", async (scale) => {
    const options = { searchSpace: PLANE, maxEvaluations: 30 };
    const { params } = await tuneParameters((point) => scale * (computeBowl(point) - 500), options);
    expect(computeBowl(params)).toBeLessThan(1e-3);
  });

  it("gets near the minimum of a noisy objective", async () => {
    const random = new Random(1);
    const { params } = await tuneParameters((point) => computeBowl(point) + random.normal(), {
      searchSpace: PLANE,
    });
    expect(computeBowl(params)).toBeLessThan(2);
  });

  it("keeps improving in a study that is longer than its model", async () => {
    const options = { searchSpace: PLANE, maxEvaluations: 130 };
    const { score, history } = await tuneParameters(computeBowl, options);
    expect(score).toBeLessThan(1e-6);
    expect(countDistinct(history)).toBe(130);
  });

  it("records failed trials, and avoids their region", async () => {
    const { params, history } = await tuneParameters(
      (point) => {
        if (point.x < 0) throw new Error("diverged");
        return point.y > 10 ? Number.NaN : computeBowl(point);
      },
      { searchSpace: PLANE },
    );
    const failed = history.filter(({ status }) => status === "failed");
    expect(new Set(failed.map(({ error }) => error))).toEqual(
      new Set(["diverged", "The score is NaN."]),
    );
    // Uniform draws would fail in 28 trials of 50.
    expect(failed.length).toBeLessThan(15);
    expect(computeBowl(params)).toBeLessThan(0.01);
  });

  it("names the first cause if every trial fails", async () => {
    await expect(
      tuneParameters((() => "3") as never, { searchSpace: PLANE, maxEvaluations: 12 }),
    ).rejects.toThrow(/all 12 trials failed.*returned "3"; expected a number/);
  });

  it("tries each combination of a finite space once", async () => {
    const searchSpace = {
      depth: { ...MIXED.depth, log: true },
      kernel: MIXED.kernel,
      fixed: { type: "float", low: 2, high: 2 },
    } as const;
    const { history, status } = await tuneParameters(({ depth }) => depth % 5, { searchSpace });
    expect([history.length, countDistinct(history), status]).toEqual([36, 36, "exhausted"]);
  });

  it("gives concurrent trials distinct parameters, whatever their timing", async () => {
    async function runSearch(seed) {
      const random = new Random(seed);
      const counts = { running: 0, max: 0 };
      const finishedIds = [];
      const { history } = await tuneParameters(
        async (params) => {
          counts.max = Math.max(counts.max, ++counts.running);
          await new Promise((resolve) => setTimeout(resolve, 10 * random.uniform()));
          counts.running--;
          return computeMixed(params);
        },
        {
          searchSpace: MIXED,
          maxEvaluations: 30,
          concurrency: 4,
          onTrial: ({ id }) => finishedIds.push(id),
        },
      );
      expect(counts.max).toBeGreaterThan(1);
      expect(counts.max).toBeLessThanOrEqual(4);
      expect(finishedIds).toEqual([...history.keys()]);
      return history;
    }
    const history = await runSearch(1);
    expect(countDistinct(history)).toBe(30);
    expect(await runSearch(2)).toEqual(history);
  });

  it("rejects on abort, although a trial never ends", async () => {
    const options = { searchSpace: PLANE, signal: AbortSignal.timeout(20) };
    await expect(tuneParameters(() => new Promise(() => {}), options)).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  it.each([
    [{}, /searchSpace must be an object with at least one parameter/],
    [{ a: { type: "real" } }, /searchSpace\.a: type must be one of/],
    [{ a: { type: "float", low: 2, high: 1 } }, /high must be a finite number at least 2/],
    [{ a: { type: "float", low: 0, high: 1, log: true } }, /low must be a finite number above 0/],
    [{ a: { type: "int", low: 0.5, high: 3 } }, /low must be a whole number/],
    [{ a: { type: "categorical", choices: [] } }, /choices must be a list of at least 1/],
    [{ a: { type: "categorical", choices: [{}] } }, /choices\[0\] must be a string/],
    [{ a: { type: "categorical", choices: [null, null] } }, /choices repeats null/],
  ])("rejects the search space %j", async (searchSpace, message) => {
    await expect(tuneParameters(() => 0, { searchSpace } as never)).rejects.toThrow(message);
  });
});

describe("Study", () => {
  it("resumes exactly, with pending and failed trials", () => {
    const study = new Study({ searchSpace: MIXED, seed: 5 });
    runTrials(study, 14);
    const pending = [study.suggestTrial(), study.suggestTrial(), study.suggestTrial()];
    study.reportTrial(pending[2], new Error("out of memory"));
    const resumed = Study.fromJSON(JSON.stringify(study));
    for (const copy of [study, resumed]) {
      copy.reportTrial(pending[1], 0.5);
      runTrials(copy, 6);
    }
    expect(resumed.trials).toEqual(study.trials);
    expect(resumed.trials.slice(14, 17).map(({ status }) => status)).toEqual([
      "pending",
      "complete",
      "failed",
    ]);
  });

  it("suggests the same trial for any order of the results", () => {
    const [forward, backward] = ["slice", "toReversed"].map((order) => {
      const study = new Study({ searchSpace: PLANE });
      const trials = Array.from({ length: 12 }, () => study.suggestTrial());
      for (const trial of trials[order]()) study.reportTrial(trial, computeBowl(trial.params));
      return study.suggestTrial();
    });
    expect(backward).toEqual(forward);
  });

  it("rejects an unknown or repeated report, and a damaged document", () => {
    const study = new Study({ searchSpace: PLANE });
    const trial = study.reportTrial(study.suggestTrial(), 1);
    expect(() => study.reportTrial(trial, 2)).toThrow(/trial 0 was already reported/);
    expect(() => study.reportTrial({ id: 1 }, 2)).toThrow(/trial\.id must be/);
    expect(() => Study.fromJSON(JSON.stringify(study).replace("complete", "pending"))).toThrow(
      /checksum/,
    );
  });

  it("suggests values within any bounds, for any scores", async () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
    const scores = fc.array(fc.double(), { minLength: 14, maxLength: 14 });
    await fc.assert(
      fc.property(finite, finite, fc.integer({ min: 1 }), scores, (a, b, count, values) => {
        const [low, high] = [Math.min(a, b), Math.max(a, b)];
        const study = new Study({
          searchSpace: {
            x: { type: "float", low, high },
            n: { type: "int", low: 1, high: count, log: true },
          },
        });
        for (const score of values) {
          const { x, n } = study.reportTrial(study.suggestTrial(), score).params;
          expect(x >= low && x <= high && Number.isInteger(n) && n >= 1 && n <= count).toBe(true);
        }
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
