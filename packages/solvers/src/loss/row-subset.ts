import type { Block } from "@tunekit/linalg";
import type { Datafit } from "@tunekit/model";
import { SWEEP_PASSES } from "../cost-model.js";
import type { Design } from "../design/design.js";

/** The rows of a design that a loss is averaged over, and the shape of that loss. */
export class RowSubset {
  readonly design: Design;
  readonly rows: Int32Array;
  readonly datafit: Datafit;
  readonly curvatureUnit: number;
  readonly outputs: number;
  readonly isQuadratic: boolean;

  constructor(data: { design: Design; curvatureUnit: number }, rows: Int32Array, datafit: Datafit) {
    this.design = data.design;
    this.curvatureUnit = data.curvatureUnit;
    this.rows = rows;
    this.datafit = datafit;
    this.outputs = datafit.outputs ?? 1;
    this.isQuadratic = datafit.isQuadratic ?? false;
  }

  /** The estimated nanoseconds of a pass over the columns of `variables`, and of a sweep. */
  estimatePassCosts(variables: Int32Array): { pass: number; sweep: number } {
    const { design } = this;
    let pass = 0;
    for (let k = 0; k < variables.length; k++)
      pass += design.estimatePassCost(variables[k] % (design.features + 1));
    return { pass, sweep: pass * SWEEP_PASSES[this.outputs > 1 ? "coupled" : "single"] };
  }

  /**
   * Scatters per-row values, for each output, into a scratch vector over all of the design's rows.
   * Each is multiplied by its row's entry of `weights`, if given.
   */
  scatterRows(values: Float64Array, weights?: Float64Array): Block {
    const { rows, design } = this;
    const block = design.workspace.allocateFloat64((values.length / rows.length) * design.rows);
    const target = block.values;
    for (let cell = 0, start = 0; cell < values.length; start += design.rows) {
      for (let i = 0; i < rows.length; i++, cell++) {
        target[start + rows[i]] = weights ? weights[i] * values[cell] : values[cell];
      }
    }
    return block;
  }
}
