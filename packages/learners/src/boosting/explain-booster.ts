import type { Matrix } from "@tunekit/linalg";
import type { ColumnGroups, ScoreExplanation } from "@tunekit/model";
import type { Units } from "../training/target.js";
import { explainTreeSums } from "../trees/explain-trees.js";
import { type Booster, expandBooster } from "./modules.js";

/** Explains a booster's raw scores, in the target's units if it has `units`. */
export function explainBooster(
  type: string,
  booster: Booster & { units?: Units },
  X: Matrix,
  groups: ColumnGroups,
): ScoreExplanation {
  const { baseline, units: { center, scale } = { center: 0, scale: 1 } } = booster;
  const { trees, X: expanded, sourceColumns } = expandBooster(booster, X);
  const sums = Array.from(baseline, (score, k) => ({
    trees: trees.filter((_, t) => t % baseline.length === k),
    offset: center + scale * score,
    scale,
  }));
  const players = Int32Array.from(sourceColumns, ([column]) => groups.indices[column]);
  return explainTreeSums(type, sums, expanded, players);
}
