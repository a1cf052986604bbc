import * as v from "valibot";
import { getCellText } from "../column.js";
import { memoize } from "../memoize.js";
import { splitTags } from "../text/tags.js";
import type { ColumnEncoder } from "./column-encoder.js";

/** A column of tag lists, such as `pool;wifi`, with a 0/1 feature for each tag. */
export interface TagSpec {
  name: string;
  kind: "tags";
  tags: string[];
}

const indexTags = /* @__PURE__ */ memoize(
  (tags: string[]) => new Map(tags.map((tag, index) => [tag, index])),
);

/** Encodes tag lists. A missing cell has no tags, and a tag that is new is ignored. */
export const tagEncoder: ColumnEncoder<TagSpec> = {
  createSchema: () => ({ tags: v.array(v.string()) }),
  listFeatures: ({ name, tags }) => tags.map((tag) => ({ kind: "number", name: `${name}=${tag}` })),
  transform(_table, column, { tags }, rows) {
    const indexByTag = indexTags(tags);
    const values = tags.map(() => new Float64Array(rows.length));
    for (const [i, row] of rows.entries()) {
      for (const tag of splitTags(getCellText(column, row))) {
        const index = indexByTag.get(tag);
        if (index !== undefined) values[index][i] = 1;
      }
    }
    return { values, missingCount: 0 };
  },
};
