import type { Block } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { YIELD_INTERVAL_NS } from "../cost-model.js";
import { ColumnSelection } from "../design/column-selection.js";
import { createExplicitHessian } from "./explicit-hessian.js";
import { MatrixFreeHessian } from "./matrix-free-hessian.js";
import type { Hessian, HessianCursor } from "./mean-loss.js";

/**
 * The Hessian Xᵀ(D − C)X of a loss that couples rows, such as Cox's. D is diagonal, and C is known
 * only by its products. `diagonal` is that of XᵀDX, which is an upper bound.
 */
export class CoupledRowsHessian extends MatrixFreeHessian {
  /** Forms the matrix by one product per column. */
  *form(): Steps<Hessian> {
    const { design } = this.loss;
    const { variables, columns, scales } = this;
    const size = variables.length;
    const matrix = new Float64Array(size * size);
    const step = Math.ceil(YIELD_INTERVAL_NS / this.sweepCost);
    for (let first = 0; first < size; first += step) {
      // Scratch memory is invalid after a yield.
      if (first > 0) yield;
      design.workspace.withScratch(() => {
        const columnList = design.workspace.allocateInt32(columns);
        const entries = design.workspace.allocateFloat64(size);
        const factors = design.workspace.allocateFloat64(scales);
        const scores = design.workspace.allocateFloat64(design.rows);
        const multiplyRows = this.createRowProduct();
        for (let b = first; b < Math.min(size, first + step); b++) {
          scores.values.fill(0);
          design.addColumns(columnList.getAddress(b), 1, factors.getAddress(b), scores.address);
          multiplyRows(scores);
          design.dotColumns(columnList.address, b + 1, scores.address, entries.address);
          const products = entries.values;
          for (let a = 0; a <= b; a++)
            matrix[a * size + b] = matrix[b * size + a] = products[a] * scales[a];
        }
      });
    }
    return createExplicitHessian(design.workspace, this, matrix);
  }

  /**
   * A product with C takes a pass over all rows, so moves reach that term only when a new pass over
   * the variables begins. Within a sweep the term is linearized, which majorizes the quadratic.
   */
  override createCursor(): HessianCursor {
    const { design } = this.loss;
    const { columns, scales } = this;
    const selection = new ColumnSelection(design, this.variables);
    const weights = this.loss.scatterRows(this.curvature.weights).address;
    const sums = design.workspace.allocateFloat64(design.rows);
    const multiplyRows = this.createRowProduct();
    let lastIndex = -1;
    let isStale = false;
    return {
      getProduct(k) {
        if (k <= lastIndex && isStale) {
          sums.values.fill(0);
          selection.addColumns(sums.address);
          multiplyRows(sums);
          isStale = false;
        }
        lastIndex = k;
        return scales[k] * design.dot(columns[k], sums.address);
      },
      move(k, amount) {
        selection.entries.values[k] += amount * scales[k];
        design.addWeightedColumn(columns[k], amount * scales[k], weights, sums.address);
        lastIndex = Math.max(lastIndex, k);
        isStale = true;
      },
    };
  }

  protected override createRowProduct(): (scores: Block) => void {
    const { rows } = this.loss;
    const { weights, multiplyCoupling } = this.curvature;
    const [vector, coupling] = [weights.slice(), weights.slice()];
    return ({ values }) => {
      for (let i = 0; i < rows.length; i++) vector[i] = values[rows[i]];
      multiplyCoupling?.(vector, coupling);
      values.fill(0);
      for (let i = 0; i < rows.length; i++) values[rows[i]] = weights[i] * vector[i] - coupling[i];
    };
  }
}
