import { isTunekitError, SparseMatrix } from "@tunekit/linalg";
import {
  createDocument,
  decodeValue,
  encodeValue,
  huber,
  PipelineRegressor,
  pack,
  pipeline,
  unpack,
} from "@tunekit/model";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Centroids, Marginal } from "./models.js";

const X = [[1], [2], [3], [4]];
const y = [3, 5, 7, 9];
const toJsonAndBack = (value) => JSON.parse(JSON.stringify(value));

it("stores every kind of value exactly", () => {
  const value = {
    arrays: [
      Float64Array.of(Math.PI, -0, 5e-324),
      Int32Array.from({ length: 9000 }, (_, i) => -i).subarray(1),
      new Uint8Array(),
    ],
    numbers: [Infinity, Number.NaN, 0.1, null],
    matrix: SparseMatrix.fromRows([[0, 2]]),
    byName: JSON.parse('{ "$": 1, "__proto__": 2 }'),
  };
  const restored = decodeValue(toJsonAndBack(createDocument(encodeValue(value))), []);
  expect(restored).toEqual(value);
  expect(Object.entries(restored.byName)).toEqual([
    ["$", 1],
    ["__proto__", 2],
  ]);
});

it("saves a built-in part by its descriptor, and an unfitted model as unfitted", () => {
  const loaded = Marginal.fromJSON(JSON.stringify(new Marginal({ loss: huber({ delta: 2 }) })));
  expect([loaded.isFitted, loaded.options.loss.value(0, 3)]).toEqual([false, 4]);
});

it("loads a file that was reformatted or had its keys reordered", async () => {
  const reverseKeys = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const text = JSON.stringify(await new Marginal().fit(X, y), reverseKeys, 2);
  expect(Marginal.fromJSON(text).predict([[5]])[0]).toBeCloseTo(11, 12);
});

it("names everything that must be supplied, and loads once it is", async () => {
  const double = ([x]) => [2 * x];
  const loss = { value: (a, b) => (a - b) ** 4 };
  const json = toJsonAndBack(await pipeline([double], new Marginal({ loss })).fit(X, y));
  expect(() => PipelineRegressor.fromJSON(json)).toThrow(
    'Supply "double", "model.loss", the class "Marginal"',
  );
  const loaded = PipelineRegressor.fromJSON(json, {
    parts: { double, "model.loss": loss, Marginal },
  });
  expect(loaded.predict([[5]])[0]).toBeCloseTo(11, 12);
});

it("restores a user's part from its own toJSON and fromJSON", () => {
  class Offset {
    constructor(by) {
      this.by = by;
    }
    toJSON() {
      return { by: this.by };
    }
    static fromJSON({ by }) {
      return new Offset(by);
    }
  }
  const json = toJsonAndBack(new Marginal({ extra: [new Offset(1), new Offset(2)] }));
  expect(Marginal.fromJSON(json, { parts: [Offset] }).options.extra).toStrictEqual([
    new Offset(1),
    new Offset(2),
  ]);
});

it("rejects a model of another type", () => {
  expect(() => Centroids.fromJSON(new Marginal().toJSON())).toThrow(
    "holds a Marginal, not a Centroids",
  );
});

it("packs a model for a worker, unless it holds a user's part", async () => {
  const packed = structuredClone(pack(await new Marginal().fit(X, y)));
  expect(unpack(packed, [Marginal]).predict([[5]])[0]).toBeCloseTo(11, 12);
  expect(pack(new Marginal({ loss: { value: () => 0 } }))).toBeUndefined();
});

it("gives a typed error for any JSON that is not a model", async () => {
  const sealed = fc
    .jsonValue()
    .map((state) =>
      createDocument({ $: "estimator", type: "Marginal", shape: { features: 1 }, state }),
    );
  const property = fc.property(
    fc.oneof(fc.jsonValue(), fc.string(), fc.jsonValue().map(createDocument), sealed),
    (json) => {
      expect(() => Marginal.fromJSON(json)).toThrow(expect.toSatisfy(isTunekitError));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
  const deep = `{"format":"tunekit","version":1,"model":${"[".repeat(5000)}${"]".repeat(5000)}}`;
  expect(() => Marginal.fromJSON(deep)).toThrow(/nests more than/);
});

it("encodes a typed array's own bytes as RFC 4648 base64", () => {
  const bytes = new TextEncoder().encode("--foobar");
  const stored = [3, 7, 8].map((end) => encodeValue(bytes.subarray(2, end)).base64);
  expect(stored).toEqual(["Zg==", "Zm9vYmE=", "Zm9vYmFy"]);
});

it("rejects an array whose base64 is malformed, or holds part of a value", () => {
  for (const base64 of ["AAAA*AAAAAA=", "AAAA", undefined]) {
    expect(() => decodeValue(createDocument({ $: "f64", base64 }), [])).toThrow(/is damaged/);
  }
});

it("gives one checksum whatever the order of a record's keys, few or many", async () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.nat(), { size: "medium" }), (any) => {
    const reversed = Object.fromEntries(Object.entries(any).reverse());
    expect(createDocument(reversed).checksum).toBe(createDocument(any).checksum);
  });
  await fc.assert(property, { seed: 1 });
});
