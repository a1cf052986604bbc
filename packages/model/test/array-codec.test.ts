import { Random } from "@tunekit/linalg";
import { expect, it } from "vitest";
import { decodeArray, encodeArray } from "../src/saved/array-codec.js";

const roundTrip = (tag, values) =>
  decodeArray(JSON.parse(JSON.stringify(encodeArray(tag, values))));

it.each([1, 2, 3, 255, 257, 5000, 65_536, 65_537])(
  "restores an array of %i distinct values exactly",
  (count) => {
    const random = new Random(count);
    const distinct = Float64Array.from({ length: count }, () => random.normal());
    const values = Float64Array.from(
      { length: 3 * count + 41 },
      (_, i) => distinct[(i * 7) % count],
    );
    expect(roundTrip("f64", values).every((value, i) => value === values[i])).toBe(true);
    expect(roundTrip("f64", values)).toHaveLength(values.length);
  },
);

it("restores special values and other types", () => {
  for (const special of [-0, Number.NaN, Infinity, 1e-320]) {
    const values = new Float64Array(100).with(5, special);
    expect([...roundTrip("f64", values)]).toEqual([...values]);
  }
  const integers = Int32Array.from({ length: 100 }, (_, i) => (i % 3) - 1);
  expect(roundTrip("i32", integers)).toEqual(integers);
});

it("takes one bit for each binary value, and four bytes for each single-precision value", () => {
  const countBytes = (values) => 0.75 * JSON.stringify(encodeArray("f64", values)).length;
  expect(countBytes(Float64Array.from({ length: 8000 }, (_, i) => i % 2))).toBeLessThan(1100);
  expect(
    countBytes(Float64Array.from({ length: 8000 }, (_, i) => Math.fround(i / 7))),
  ).toBeLessThan(32_100);
});

it("rejects indices that do not match the length or the distinct values", () => {
  const stored = encodeArray(
    "f64",
    Float64Array.from({ length: 400 }, (_, i) => (i % 3) / 7),
  );
  expect(() => decodeArray({ ...stored, length: 1e9 })).toThrow(/length/);
  expect(() =>
    decodeArray({ ...stored, indices: new Uint8Array(100).fill(255).toBase64() }),
  ).toThrow(/range/);
});
