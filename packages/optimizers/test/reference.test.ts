import { readFileSync } from "node:fs";
import { grid, minimize, OptimizerFactory } from "@tunekit/optimizers";
import { expect, it } from "vitest";
import { createQuadratic, getMaxError, omitGradient, rosenbrock } from "./objectives.js";

const reference = JSON.parse(
  readFileSync(new URL("fixtures/optimizers.json", import.meta.url), "utf8"),
);

function createObjective(name) {
  const spec = reference.objectives[name];
  return spec.kind === "quadratic" ? createQuadratic(spec) : rosenbrock;
}

it.each([...reference.trajectories, ...reference.special])(
  "follows kfc-procedure: $optimizer, $schedule, $objective, case %#",
  (expected) => {
    const { name, optimizer, objective, start, chosenStart, history, ...rest } = expected;
    const { bestX, bestScore, historyLength, stoppedEarly, shrinkIters, ...options } = rest;
    const f = createObjective(objective);
    const differentiated = [];
    const result = minimize(omitGradient(f), {
      // kfc-procedure normalizes Adam's step too.
      optimizer: OptimizerFactory.create(optimizer, { ...options, normalizeStep: true }),
      start: start ?? undefined,
      gradient(x) {
        differentiated.push(x);
        return f(x).gradient;
      },
    });

    expect(getMaxError(differentiated[0], start ?? chosenStart)).toBeLessThan(1e-9);
    for (const key of ["x", "score", "grad", "lr"]) {
      const rows = result.history.slice(0, history[key].length);
      const actual = rows.flatMap((row) =>
        key === "x" || key === "grad" ? [...row[key]] : row[key],
      );
      expect(getMaxError(actual, history[key].flat())).toBeLessThan(1e-9);
    }
    expect(getMaxError([...result.x, result.score], [...bestX, bestScore])).toBeLessThan(1e-9);
    // kfc-procedure leaves the converged step out of its history.
    expect(result.history).toHaveLength(historyLength + Number(stoppedEarly));
    expect(result.status).toBe(stoppedEarly ? "converged" : "max_iterations");
    if (options.schedule !== "constant") return;
    const shrunk = result.history.filter((row, t, all) => all[t + 1]?.lr < row.lr);
    expect(shrunk.map(({ iter }) => iter)).toEqual(
      shrinkIters.filter((t) => t < result.iterations),
    );
  },
);

it.each(reference.grid)("searches the grid $name as kfc-procedure does", (expected) => {
  const { objective, axes, scores, bestIndex, bestX, bestScore } = expected;
  const f = objective
    ? omitGradient(createObjective(objective))
    : ([x]) => scores[axes[0].indexOf(x)];
  const result = minimize(f, { optimizer: grid({ axes }) });
  expect(
    getMaxError(
      result.history.map(({ score }) => score),
      scores,
    ),
  ).toBeLessThan(1e-9);
  expect([...result.x]).toEqual(bestX);
  expect(result.history[bestIndex].x).toEqual(result.x);
  expect(result.score).toBeCloseTo(bestScore, 9);
  expect(result).toMatchObject({ status: "completed", evaluations: scores.length });
});
