import quickselect from "quickselect";
import { type BlockLayout, type BlockList, selectBlocks } from "./block-layout.js";
import type { OptimalityCheck } from "./optimality-check.js";

/** Blocks this near a KKT violation join the working set too, which often saves an iteration. */
const MIN_KKT_SCORE = 0.9;
/**
 * The working set may always grow by this many blocks. A problem this small uses all its variables,
 * and so one Hessian.
 */
const MIN_WORKING_SET_SIZE = 16;
/** The working set may always grow by the active count divided by this. */
const GROWTH_DIVISOR = 5;
/** The rank of the cutoff within a sample, which estimates the count to about 12%. */
const SAMPLE_RANK = 64;
/** Inactive candidates: enough for the working set to double twice between full gradients. */
const CANDIDATES = { perActive: 3, min: 200 };

/**
 * In order, the ids of the active blocks, and of about `count` others with the highest KKT scores
 * of at least `minScore`.
 */
function selectTopBlocks(
  ids: Int32Array,
  kktScores: Float64Array,
  count: number,
  minScore: number,
): number[] {
  // For a large `count`, the cutoff is estimated from a strided sample.
  const stride = Math.max(1, Math.floor(count / SAMPLE_RANK));
  const sample = new Float64Array(Math.ceil(ids.length / stride));
  let sampleSize = 0;
  for (let b = 0; b < ids.length; b += stride) {
    if (kktScores[b] >= minScore && kktScores[b] < Infinity) sample[sampleSize++] = kktScores[b];
  }
  const sampleRank = Math.ceil(count / stride);
  if (sampleSize > sampleRank)
    quickselect(sample as unknown as number[], sampleSize - sampleRank, 0, sampleSize - 1);
  const cutoff = sampleSize > sampleRank ? sample[sampleSize - sampleRank] : minScore;
  const selected: number[] = [];
  // Duplicate columns tie, so the number of ties is limited too.
  for (let b = 0, ties = count; b < ids.length; b++) {
    if (kktScores[b] > cutoff || (kktScores[b] === cutoff && ties-- > 0)) selected.push(ids[b]);
  }
  return selected;
}

/**
 * How many blocks may join the active ones. The working set doubles at first, and grows slowly
 * near `scoreCount`, which bounds the size of a Lasso's support.
 */
export function computeWorkingSetGrowth(activeCount: number, scoreCount: number): number {
  const doubling = Math.min(activeCount, (scoreCount - activeCount) / 2);
  return Math.ceil(Math.max(MIN_WORKING_SET_SIZE, activeCount / GROWTH_DIVISOR, doubling));
}

/**
 * The blocks to monitor between two full gradients, like glmnet's strong set; all blocks unless
 * that omits half of them.
 */
export function selectCandidates(layout: BlockLayout, check: OptimalityCheck): BlockList {
  const { kktScores, activeCount } = check;
  const inactiveCount = CANDIDATES.perActive * activeCount + CANDIDATES.min;
  if (2 * (activeCount + inactiveCount) >= layout.ids.length) return layout;
  const ids = selectTopBlocks(layout.ids, kktScores, inactiveCount, Number.MIN_VALUE);
  return selectBlocks(layout, ids);
}

/** Whether `blocks` is a subset of `ids` that contains every active or violating block. */
function coversViolators(blocks: BlockList, ids: Int32Array, kktScores: Float64Array): boolean {
  let index = 0;
  for (let b = 0; b < kktScores.length; b++) {
    if (blocks.ids[index] === ids[b]) index++;
    else if (kktScores[b] > 1) return false;
  }
  return index === blocks.ids.length;
}

/** Selects a working set, or keeps a sufficient `previous` one so that its Hessian is reused. */
export function selectWorkingSet(
  layout: BlockLayout,
  candidates: BlockList,
  check: OptimalityCheck,
  growth: number,
  previous?: BlockList,
): BlockList {
  const { kktScores, activeCount } = check;
  const isSmall = previous && previous.ids.length <= activeCount + growth;
  if (isSmall && coversViolators(previous, candidates.ids, kktScores)) return previous;
  const minScore =
    candidates.variables.length <= MIN_WORKING_SET_SIZE ? Number.MIN_VALUE : MIN_KKT_SCORE;
  return selectBlocks(layout, selectTopBlocks(candidates.ids, kktScores, growth, minScore));
}
