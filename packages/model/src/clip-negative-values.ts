/** Replaces negative values by 0 in place, if `isNonNegative`. NaN is preserved. */
export function clipNegativeValues(values: Float64Array, isNonNegative: boolean): Float64Array {
  if (isNonNegative) for (let i = 0; i < values.length; i++) if (values[i] < 0) values[i] = 0;
  return values;
}
