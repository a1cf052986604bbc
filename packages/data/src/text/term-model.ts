import { saved } from "@tunekit/model";
import * as v from "valibot";
import { memoize } from "../memoize.js";
import { forEachTerm, HASH_COUNT } from "./terms.js";

/** A sparse linear model of a text's terms, with one output for a number or for each class. */
export interface TermModel {
  /** The fraction of character n-grams that are terms. */
  ngramFraction: number;
  /** One per output. */
  intercepts: Float64Array;
  /** Entry k adds `coefficients[k]` times the weight of the term `hashes[k]` to `outputs[k]`. */
  hashes: Int32Array;
  outputs: Uint8Array;
  coefficients: Float32Array;
}

/** Links the entries of each term: `last` maps a hash to an entry, and `previous` to another or −1. */
const indexEntries = /* @__PURE__ */ memoize(({ hashes }: TermModel) => {
  const last = new Map<number, number>();
  const previous = hashes.map((hash, k) => {
    const entry = last.get(hash) ?? -1;
    last.set(hash, k);
    return entry;
  });
  return { last, previous };
});

/** Computes every output of `model` for one text. */
export function scoreText(model: TermModel, text: string): Float64Array {
  const { ngramFraction, outputs, coefficients } = model;
  const scores = model.intercepts.slice();
  const { last, previous } = indexEntries(model);
  forEachTerm(text, ngramFraction, (hash, weight) => {
    for (let k = last.get(hash) ?? -1; k >= 0; k = previous[k]) {
      scores[outputs[k]] += weight * coefficients[k];
    }
  });
  return scores;
}

/** Creates the schema that validates a loaded model. */
export function createTermModelSchema(): v.GenericSchema<unknown, TermModel> {
  return v.pipe(
    v.strictObject({
      ngramFraction: saved.finite(),
      intercepts: saved.vector(),
      hashes: saved.indices(HASH_COUNT),
      outputs: v.instance(Uint8Array),
      coefficients: v.instance(Float32Array),
    }),
    v.check(
      ({ intercepts, hashes, outputs, coefficients }) =>
        hashes.every((_, k) => outputs[k] < intercepts.length && Number.isFinite(coefficients[k])),
      "Expected an output and a finite coefficient for each term",
    ),
  );
}
