import {
  adam,
  descent,
  gd,
  grid,
  minimize,
  OptimizerFactory,
  optimizerRule,
  withDefaults,
  withOptions,
} from "@tunekit/optimizers";
import { describePart } from "@tunekit/options";
import { describe, expect, it } from "vitest";

const parabola = ([x]) => (x - 2) ** 2;
const signDescent = {
  step: (x, lr, grad) => ({ x: x.map((at, i) => at - lr * Math.sign(grad[i])) }),
};
const read = (value) => optimizerRule()(value, "Model: optimizer");

describe("OptimizerFactory", () => {
  it("lists the built-ins by category", () => {
    expect(OptimizerFactory.available()).toEqual(["adam", "gd", "grid", "lbfgs", "momentum"]);
    expect(OptimizerFactory.available("gradient")).toEqual(["adam", "gd", "lbfgs", "momentum"]);
    expect(OptimizerFactory.available("search")).toEqual(["grid"]);
    expect(OptimizerFactory.supports("gd", "optimizer")).toBe(true);
    expect(OptimizerFactory.supports("grid", "gradient")).toBe(false);
    expect(OptimizerFactory.supports("absent", "gradient")).toBe(false);
  });

  it("reports a bad option as that, and an unknown name as that", () => {
    expect(() => OptimizerFactory.create("adam", { beta1: 2 })).toThrow(/adam: beta1 must be/);
    expect(() => OptimizerFactory.create("toString")).toThrow(/unknown optimizer "toString"/);
  });

  it.each([
    ["bare_sign", () => signDescent],
    ["looped_sign", (options) => descent(signDescent, options)],
  ])("runs a rule registered as %s", (name, create) => {
    OptimizerFactory.register(name, create, { categories: ["gradient", "mine"] });
    expect(OptimizerFactory.available("mine")).toContain(name);
    const given = read({ name, options: { normalizeStep: false } });
    const optimizer = withDefaults(given, { learningRate: 0.5, normalizeStep: true, maxIter: 2 });
    const result = minimize(parabola, { optimizer, start: [0] });
    expect(result).toMatchObject({ x: Float64Array.of(1), optimizer: name });
    expect(describePart(optimizer)).toBeUndefined();
    expect(() => OptimizerFactory.register(name, create)).toThrow(/is taken/);
  });

  it("runs a user's search", () => {
    OptimizerFactory.register("integers", () => ({
      name: "integers",
      family: "search",
      options: {},
      *optimize(run) {
        yield* run.visit([1, 2, 3].map((at) => Float64Array.of(at)));
        return "completed";
      },
    }));
    expect(minimize(parabola, { optimizer: "integers" })).toMatchObject({
      score: 0,
      evaluations: 3,
    });
  });
});

describe("an optimizer option", () => {
  it("may be a value, a name, a description or a rule", () => {
    const value = adam({ beta1: 0.5 });
    expect(read(value)).toBe(value);
    expect(read("grid")).toMatchObject({ name: "grid", family: "search" });
    expect(read({ name: "gd", options: { tol: 1 } }).options).toEqual({ tol: 1 });
    expect(read(signDescent)).toMatchObject({ name: "custom", family: "gradient" });
    expect(() => read(7)).toThrow(/Model: optimizer must be/);
  });

  it("is described by just the options that were given, through JSON", () => {
    const axes = [Float64Array.of(1, 2)];
    const description = JSON.parse(JSON.stringify(describePart(grid({ axes, points: undefined }))));
    expect(description).toEqual({ name: "grid", options: { axes: [[1, 2]] } });
    expect(describePart(read(description))).toEqual(description);
  });

  it("takes defaults for omitted options, and changes for the rest", () => {
    const optimizer = gd({ learningRate: 0.01 });
    const others = { learningRate: 1, maxIter: 9, axes: [[1]] };
    expect(withDefaults(optimizer, others).options).toEqual({ learningRate: 0.01, maxIter: 9 });
    expect(withOptions(optimizer, others).options).toEqual({ learningRate: 1, maxIter: 9 });
  });
});
