import { Random, range } from "@tunekit/linalg";
import { countCodes } from "../labels.js";
import type { SplitHints } from "./fold.js";

/** Whether and how a splitter shuffles. */
export interface ShuffleOptions {
  /** Default true. */
  shuffle?: boolean;
  /** Default 0. */
  seed?: number;
}

/** Assigns contiguous ranges of `order` to the parts. */
function partitionContiguously(order: Int32Array, fractions: readonly number[]): Int32Array {
  const parts = new Int32Array(order.length);
  let start = 0;
  let cumulativeFraction = 0;
  for (const [part, fraction] of fractions.entries()) {
    cumulativeFraction += fraction;
    // Every part gets at least one row.
    const maxEnd = order.length - (fractions.length - 1 - part);
    const end = Math.min(
      maxEnd,
      Math.max(start + 1, Math.round(cumulativeFraction * order.length)),
    );
    for (; start < end; start++) parts[order[start]] = part;
  }
  return parts;
}

/**
 * Returns each row's part index, where `fractions` are the relative part sizes and sum to 1. Groups
 * are not split, and classes are stratified as far as the groups allow.
 */
export function partitionRows(
  rows: number,
  fractions: readonly number[],
  { shuffle, seed }: ShuffleOptions,
  { labels, groups }: SplitHints,
): Int32Array {
  const createOrder = (count: number): Int32Array =>
    shuffle ? new Random(seed).sample(count) : range(count);
  if (!labels && !groups) return partitionContiguously(createOrder(rows), fractions);

  const rowGroups = groups ?? range(rows);
  const rowClasses = labels ?? new Int32Array(rows);
  const sizes = countCodes(rowGroups);
  const classSizes = countCodes(rowClasses);
  const starts = new Int32Array(sizes.length + 1);
  for (let group = 0; group < sizes.length; group++)
    starts[group + 1] = starts[group] + sizes[group];
  const memberClasses = new Int32Array(rows);
  const next = starts.slice();
  for (let row = 0; row < rows; row++) memberClasses[next[rowGroups[row]]++] = rowClasses[row];

  // Greedy assignment: in descending size, each group goes to the part that has the smallest load
  // of the group's classes, relative to the part's fraction.
  const order = createOrder(sizes.length).filter((group) => sizes[group] > 0);
  // Ordering equal-sized groups by class also balances the part sizes.
  order.sort((a, b) => sizes[b] - sizes[a] || memberClasses[starts[a]] - memberClasses[starts[b]]);
  const classCounts = fractions.map(() => new Float64Array(classSizes.length));
  const partSizes = new Float64Array(fractions.length);
  const groupParts = new Int32Array(sizes.length);
  let emptyPartCount = fractions.length;
  for (const [index, group] of order.entries()) {
    let best = -1;
    let minLoad = Infinity;
    for (let part = 0; part < fractions.length; part++) {
      if (partSizes[part] > 0 && order.length - index <= emptyPartCount) continue;
      // The part's overall size only breaks ties.
      let load = (1e-9 * partSizes[part]) / rows;
      for (let k = starts[group]; k < starts[group + 1]; k++) {
        load += classCounts[part][memberClasses[k]] / classSizes[memberClasses[k]];
      }
      if (load / fractions[part] >= minLoad) continue;
      minLoad = load / fractions[part];
      best = part;
    }
    if (partSizes[best] === 0) emptyPartCount--;
    groupParts[group] = best;
    partSizes[best] += sizes[group];
    for (let k = starts[group]; k < starts[group + 1]; k++) classCounts[best][memberClasses[k]]++;
  }
  return rowGroups.map((group) => groupParts[group]);
}
