import { range, TunekitError } from "@tunekit/linalg";
import type { Penalty } from "../penalties/index.js";

/**
 * An ordered list of blocks. A block is one variable or one group, and enters or leaves the working
 * set as a whole.
 */
export interface BlockList {
  readonly ids: Int32Array;
  /** The offset of each block in `variables`, followed by the total length. */
  readonly starts: Int32Array;
  readonly variables: Int32Array;
}

/** Validates the groups, and appends a singleton group for the rest of `count` features. */
function completeGroups(groups: readonly ArrayLike<number>[], count: number): ArrayLike<number>[] {
  const throwInvalidGroups = (reason: string): never => {
    throw new TunekitError("invalid_option", `The penalty's groups: ${reason}.`);
  };
  const seen = new Uint8Array(count);
  for (const [g, group] of groups.entries()) {
    if (!(group.length > 0)) throwInvalidGroups(`group ${g} is empty`);
    for (const j of Array.from(group)) {
      if (seen[j] === undefined)
        throwInvalidGroups(`group ${g} names feature ${j}, but X has ${count}`);
      if (seen[j]++) throwInvalidGroups(`feature ${j} is listed twice`);
    }
  }
  const ungrouped = range(count).filter((j) => !seen[j]);
  return [...groups, ...Array.from(ungrouped, (j) => [j])];
}

/** Every block of a problem: for each output, the penalty's terms and then the intercept. */
export class BlockLayout implements BlockList {
  readonly ids: Int32Array;
  readonly starts: Int32Array;
  readonly variables: Int32Array;
  /** Each block's term of the penalty, or −1 for an intercept. */
  readonly termIndices: Int32Array;

  constructor(penalty: Penalty, features: number, outputs: number) {
    const groups = penalty.groups && completeGroups(penalty.groups, features);
    const perOutput = (groups?.length ?? features) + 1;
    const termIndices = new Int32Array(outputs * perOutput);
    const starts = new Int32Array(termIndices.length + 1);
    const variables = new Int32Array(outputs * (features + 1));
    for (let output = 0, block = 0, index = 0; output < outputs; output++) {
      const first = output * (features + 1);
      for (let term = 0; term < perOutput; term++, block++) {
        termIndices[block] = term < perOutput - 1 ? term : -1;
        const group = groups?.[term];
        if (group) for (let k = 0; k < group.length; k++) variables[index++] = first + group[k];
        else variables[index++] = first + (termIndices[block] < 0 ? features : term);
        starts[block + 1] = index;
      }
    }
    this.ids = range(termIndices.length);
    this.starts = starts;
    this.variables = variables;
    this.termIndices = termIndices;
  }
}

/** The list of the blocks that have the given ids. */
export function selectBlocks(layout: BlockLayout, selectedIds: ArrayLike<number>): BlockList {
  const ids = new Int32Array(selectedIds);
  const starts = new Int32Array(ids.length + 1);
  for (let b = 0; b < ids.length; b++) {
    starts[b + 1] = starts[b] + layout.starts[ids[b] + 1] - layout.starts[ids[b]];
  }
  const variables = new Int32Array(starts[ids.length]);
  for (let b = 0; b < ids.length; b++) {
    for (let k = starts[b], from = layout.starts[ids[b]]; k < starts[b + 1]; k++) {
      variables[k] = layout.variables[from++];
    }
  }
  return { ids, starts, variables };
}
