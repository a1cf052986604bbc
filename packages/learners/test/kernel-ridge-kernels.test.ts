import { cauchy, epanechnikov, exponential, reverseCosh } from "@tunekit/kernels";
import { KernelRidge } from "@tunekit/learners";
import { rmse } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";

const { X, y } = friedman1({ rows: 120, columns: 6 });
const test = friedman1({ rows: 100, columns: 6, seed: 1 });
const ROOT_5 = Math.sqrt(5);
/** Twice the Matérn kernel of order 5⁄2, with no derivative. */
const matern = {
  name: "custom matern",
  weight: (d) => 2 * (1 + ROOT_5 * d + (5 * d * d) / 3) * Math.exp(-ROOT_5 * d),
};

describe("KernelRidge's kernel", () => {
  it("takes the distance in length scales", async () => {
    const [actual, expected] = await Promise.all([
      new KernelRidge({ kernel: exponential({ exponent: 2 }), lengthScale: 2, alpha: 0.1 }).fit(
        X,
        y,
      ),
      new KernelRidge({ gamma: 1 / 4, alpha: 0.1 }).fit(X, y),
    ]);
    expect(rmse(actual.predict(test.X), expected.predict(test.X))).toBeLessThan(1e-6);
  });

  it("may be a user's, which is tuned like the built-in one and saved as a part", async () => {
    const model = await new KernelRidge({ kernel: matern }).fit(X, y, { threads: 2 });
    const expected = await new KernelRidge({ smoothness: 1 }).fit(X, y);
    expect(rmse(model.predict(test.X), expected.predict(test.X))).toBeLessThan(1e-3);
    const loaded = KernelRidge.fromJSON(model.toJSON(), { parts: [matern] });
    expect(loaded.predict(test.X)).toEqual(model.predict(test.X));
  });

  it.each([cauchy(), reverseCosh(), "exponential"])(
    "may be a built-in one (%#)",
    async (kernel) => {
      const model = await new KernelRidge({ kernel }).fit(X, y);
      expect(model.score(test.X, test.y)).toBeGreaterThan(0.75);
      expect(KernelRidge.fromJSON(model.toJSON()).predict(test.X)).toEqual(model.predict(test.X));
    },
  );

  it.each([
    [epanechnikov(), "epanechnikov"],
    ["naive", "naive"],
    [exponential({ exponent: 3 }), "exponential"],
    [{ name: "tent", weight: (d) => Math.max(0, 1 - d * d) }, "tent"],
  ])("is refused by name unless it is positive definite (%#)", (kernel, name) => {
    expect(() => new KernelRidge({ kernel })).toThrow(
      `the ${name} kernel is not positive definite`,
    );
  });
});
