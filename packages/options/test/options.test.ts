import { builtIn, describePart, partRule, readOptions, rule } from "@tunekit/options";
import { describe, expect, it } from "vitest";

describe("readOptions", () => {
  const rules = {
    rate: rule.optional(rule.number({ above: 0, max: 1 }), 0.5),
    mode: rule.optional(rule.oneOf(["fast", "exact"])),
    sizes: rule.optional(rule.list(rule.integer({ min: 1 }))),
  };

  it("applies defaults and omits undefined options", () => {
    expect(readOptions("f", { mode: undefined }, rules)).toStrictEqual({ rate: 0.5 });
  });

  it.each([
    [{ rat: 1 }, 'f: unknown option "rat". Valid options: rate, mode, sizes.'],
    [{ toString: 1 }, 'unknown option "toString"'],
    [{ rate: 0 }, "f: rate must be a finite number above 0 and at most 1, but is 0."],
    [{ rate: "1" }, 'but is "1"'],
    [{ rate: null }, "but is null"],
    [{ mode: "slow" }, 'f: mode must be one of "fast", "exact", but is "slow".'],
    [{ sizes: [1, 1.5] }, "f: sizes[1] must be a whole number at least 1, but is 1.5."],
    [0.3, "f: options must be an object, but is 0.3."],
  ])("rejects %j", (given, message) => {
    expect(() => readOptions("f", given, rules)).toThrow(message);
  });
});

describe("parts", () => {
  const power = ({ exponent = 1 } = {}) =>
    builtIn("power", { exponent }, { at: (x) => x ** exponent });
  const resolve = (value) => partRule("curve", { power }, ["at"])(value, "f: curve");

  it("rebuilds a built-in from its name or its descriptor", () => {
    expect(resolve("power").at(3)).toBe(3);
    expect(resolve(describePart(power({ exponent: 2 }))).at(3)).toBe(9);
  });

  it("treats a modified copy of a built-in as user-defined", () => {
    const custom = { ...power(), at: () => 7 };
    expect(resolve(custom)).toBe(custom);
    expect(describePart(custom)).toBeUndefined();
  });

  it("lists the valid names, or the required methods", () => {
    expect(() => resolve("constructor")).toThrow(
      'unknown curve "constructor". Valid names: power.',
    );
    expect(() => resolve({ name: "mine", value() {} })).toThrow("an object with at");
  });
});
