// A model of the size of a regressor's errors, for normalized conformal intervals (Papadopoulos, 2008).
import * as v from "valibot";
import * as saved from "./saved/fields.js";

/** A piecewise linear function of the prediction, times one factor for the bin of each of some columns. */
export interface ErrorScale {
  /** Increasing predictions, and the scale at each. It is constant beyond them. */
  knots: Float64Array;
  knotScales: Float64Array;
  terms: { column: number; factors: Float64Array }[];
}

/** Returns each row's bin in a column, numbered from 0. */
export type BinReader = (column: number) => Int32Array;

function interpolateScale({ knots, knotScales }: ErrorScale, prediction: number): number {
  const index = knots.findIndex((knot) => knot > prediction);
  if (index <= 0) return knotScales.at(index) as number;
  const fraction = (prediction - knots[index - 1]) / (knots[index] - knots[index - 1]);
  return knotScales[index - 1] + fraction * (knotScales[index] - knotScales[index - 1]);
}

/** Computes each row's scale. Without `readBins`, and for a bin that had no rows, a factor is 1. */
export function computeErrorScales(
  scale: ErrorScale,
  predictions: Float64Array,
  readBins?: BinReader,
): Float64Array {
  const scales = predictions.map((prediction) => interpolateScale(scale, prediction));
  for (const { column, factors } of scale.terms) {
    const bins = readBins?.(column) ?? [];
    for (let i = 0; i < bins.length; i++) scales[i] *= factors[bins[i]] ?? 1;
  }
  return scales;
}

/** Creates the schema of a saved {@link ErrorScale} over `columnCount` columns. */
export function createErrorScaleSchema(columnCount: number): v.GenericSchema<unknown, ErrorScale> {
  const positive = v.pipe(
    saved.vector(),
    v.check((values) => values.every((value) => value > 0), "Expected positive scales"),
  );
  const column = v.pipe(saved.count(), v.ltValue(columnCount));
  return v.pipe(
    v.strictObject({
      knots: saved.vector(),
      knotScales: positive,
      terms: v.array(v.strictObject({ column, factors: positive })),
    }),
    v.check(
      ({ knots, knotScales }) => knots.length > 0 && knots.length === knotScales.length,
      "Expected a scale per knot",
    ),
  );
}
