import { type Feature, saved } from "@tunekit/model";
import * as v from "valibot";
import { getCellText } from "../column.js";
import { createTermModelSchema, scoreText, type TermModel } from "../text/term-model.js";
import { HASH_COUNT, hashText } from "../text/terms.js";
import type { ColumnEncoder } from "./column-encoder.js";

/** A column of free text. Its features are its length, any category, and each output of its model. */
export interface TextSpec {
  name: string;
  kind: "text";
  /** The hashes of texts that recur. Each is a category, after the category of all other texts. */
  frequentTexts?: Int32Array;
  /** Absent until `fitTextModels` has seen the target. */
  model?: TermModel;
  /** For classification, the class of each output. */
  classes?: string[];
}

/** Encodes free text. A missing cell is the empty text. */
export const textEncoder: ColumnEncoder<TextSpec> = {
  createSchema: () => ({
    frequentTexts: v.optional(saved.indices(HASH_COUNT)),
    model: v.optional(createTermModelSchema()),
    classes: v.optional(v.array(v.string())),
  }),
  listFeatures({ name, frequentTexts, model, classes }) {
    const features: Feature[] = [{ kind: "number", name: `${name} (log length)` }];
    if (frequentTexts) {
      const labels = [
        "(other)",
        ...Array.from(frequentTexts, (_, k) => `(frequent text ${k + 1})`),
      ];
      features.push({ kind: "category", name, categoryCount: labels.length, labels });
    }
    for (const k of model?.intercepts.keys() ?? []) {
      const suffix = classes ? ` for ${classes[k]}` : "";
      features.push({ kind: "number", name: `${name} (text score${suffix})` });
    }
    return features;
  },
  transform(_table, column, { frequentTexts, model }, rows) {
    const texts = Array.from(rows, (row) => getCellText(column, row));
    const values = [Float64Array.from(texts, (text) => Math.log1p(text.length))];
    if (frequentTexts) {
      values.push(Float64Array.from(texts, (text) => 1 + frequentTexts.indexOf(hashText(text))));
    }
    const scores = Array.from(model?.intercepts ?? [], () => new Float64Array(rows.length));
    for (const [i, text] of texts.entries()) {
      for (const [k, score] of model ? scoreText(model, text).entries() : []) scores[k][i] = score;
    }
    return { values: [...values, ...scores], missingCount: 0 };
  },
};
