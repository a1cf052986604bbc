import type { Block } from "@tunekit/linalg";
import type { Design } from "./design.js";

/**
 * The design columns of some variables, for batched products with one vector per output; batching
 * halves the time when X exceeds the cache. `vectors` is the address of a rows × outputs matrix. It
 * is allocated in scratch memory.
 */
export class ColumnSelection {
  /** One value per variable: the input of `addColumns`, and the output of `dotColumns`. */
  readonly entries: Block;
  readonly #design: Design;
  /** Runs of one output's variables: their addresses, and the byte offset of its vector. */
  readonly #runs: Record<"columns" | "entries" | "count" | "offset", number>[] = [];

  constructor(design: Design, variables: ArrayLike<number>) {
    const width = design.features + 1;
    this.#design = design;
    const block = design.workspace.allocateInt32(variables);
    this.entries = design.workspace.allocateFloat64(variables.length);
    const columnList = block.values;
    for (let start = 0, end = 0; start < columnList.length; start = end) {
      const output = Math.floor(columnList[start] / width);
      const first = output * width;
      while (end < columnList.length && columnList[end] >= first && columnList[end] < first + width)
        columnList[end++] -= first;
      const [columns, entries] = [block.getAddress(start), this.entries.getAddress(start)];
      this.#runs.push({ columns, entries, count: end - start, offset: 8 * output * design.rows });
    }
  }

  /** Sets each entry to its column's product with its output's vector. */
  dotColumns(vectors: number): void {
    for (const { columns, entries, count, offset } of this.#runs)
      this.#design.dotColumns(columns, count, vectors + offset, entries);
  }

  /** Adds each column, times its entry, to its output's vector. */
  addColumns(vectors: number): void {
    for (const { columns, entries, count, offset } of this.#runs)
      this.#design.addColumns(columns, count, entries, vectors + offset);
  }
}
