import { moments } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";

/** The units of a target: y = center + scale·z. */
export interface Units {
  center: number;
  scale: number;
}

/** A target of mean 0 and, with `standardize`, deviation 1. */
export function standardizeTarget(
  y: Float64Array,
  weights: Float64Array,
  standardize = true,
): { z: Float64Array; units: Units } {
  const { mean: center, deviation } = moments(y, weights);
  const scale = standardize ? deviation || 1 : 1;
  return { z: y.map((value) => (value - center) / scale), units: { center, scale } };
}

/** Brings predictions back to the target's units, in place. */
export function restoreUnits({ center, scale }: Units, z: Float64Array): Float64Array {
  for (let i = 0; i < z.length; i++) z[i] = center + scale * z[i];
  return z;
}

/** The schema of saved {@link Units}. */
export function createUnitsSchema(): v.GenericSchema<unknown, Units> {
  return v.strictObject({ center: saved.finite(), scale: saved.finite() });
}
