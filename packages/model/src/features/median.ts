import quickselect from "quickselect";

/** Computes the median of `values` by selection, which reorders them. It is NaN if there are none. */
export function computeMedian(values: Float64Array): number {
  const lowerRank = (values.length - 1) >> 1;
  quickselect(values as unknown as number[], lowerRank);
  let upper = values[values.length >> 1];
  for (let i = values.length >> 1; i < values.length; i++) if (values[i] < upper) upper = values[i];
  return values[lowerRank] / 2 + upper / 2;
}
