import type { Alpha } from "./alpha.js";
import type { ScalarPenalty, VectorPenalty } from "./penalties/penalty.js";

type AlphaOfPenalty<Input> = Input extends undefined | "l1" | "mcp" | "scad" | ScalarPenalty
  ? number
  : Input extends "weighted_l1" | VectorPenalty
    ? Float64Array
    : Alpha;

/** The type of alpha in a problem that was constructed with `Options`. */
export type AlphaOf<Options> = "penalty" extends keyof Options
  ? AlphaOfPenalty<Options["penalty"]>
  : number;
