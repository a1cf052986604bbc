import { addScaled, type Block, take } from "@tunekit/linalg";
import { ColumnSelection } from "../design/column-selection.js";
import type { Hessian, HessianCursor, HessianRequest } from "./mean-loss.js";
import type { RowCurvature } from "./row-curvature.js";
import type { RowSubset } from "./row-subset.js";

/**
 * A Hessian whose products are computed by passes over X, as in glmnet's naive updates. With one
 * output, and its intercept among the variables, the columns are centered.
 */
export class MatrixFreeHessian implements Hessian {
  readonly loss: RowSubset;
  readonly curvature: RowCurvature;
  readonly variables: Int32Array;
  /** The column, output and scale of each variable. */
  readonly columns: Int32Array;
  readonly outputs: Int32Array;
  readonly scales: Float64Array;
  /** Each column's curvature-weighted mean if columns are centered, and otherwise 0. */
  readonly means: Float64Array;
  readonly offsets: Float64Array;
  /** The intercept's index in `variables` if columns are centered, and otherwise −1. */
  readonly intercept: number;
  preconditioner?: Hessian;
  #diagonal?: Float64Array;
  #sweepCost?: number;

  constructor(loss: RowSubset, curvature: RowCurvature, { variables, scales }: HessianRequest) {
    const { design } = loss;
    const width = design.features + 1;
    const columns = new Int32Array(variables.length);
    const outputs = new Int32Array(variables.length);
    for (let k = 0; k < variables.length; k++) {
      outputs[k] = variables[k] / width;
      columns[k] = variables[k] - outputs[k] * width;
    }
    const isCentered = loss.outputs === 1 && scales[design.features] > 0;
    this.loss = loss;
    this.curvature = curvature;
    this.variables = variables;
    this.columns = columns;
    this.outputs = outputs;
    this.scales = take(scales, columns);
    this.intercept = isCentered ? variables.indexOf(design.features) : -1;
    this.means = new Float64Array(variables.length);
    design.workspace.withScratch(() => {
      if (this.intercept < 0) return;
      const selection = new ColumnSelection(design, variables);
      selection.dotColumns(loss.scatterRows(curvature.weights).address);
      addScaled(this.means, 1 / curvature.total, selection.entries.values);
      this.means[this.intercept] = 0;
    });
    this.offsets = this.means.map((mean, k) => mean * this.scales[k]);
  }

  get sweepCost(): number {
    this.#sweepCost ??= this.loss.estimatePassCosts(this.columns).sweep;
    return this.#sweepCost;
  }

  get diagonal(): Float64Array {
    this.#diagonal ??= this.loss.design.workspace.withScratch(() => this.#computeDiagonal());
    return this.#diagonal;
  }

  createCursor(): HessianCursor {
    return this.loss.outputs === 1 ? this.#createCenteredCursor() : this.#createCoupledCursor();
  }

  /**
   * Returns a function that writes H·x to `out`, both addresses of vectors indexed like
   * `positions`. It computes Xᵀ(W(Xx)) in two batched passes, which is much faster than a cursor.
   * It is allocated in scratch memory.
   */
  createOperator(positions: Int32Array): (x: number, out: number) => void {
    const { loss, intercept } = this;
    const { design } = loss;
    const selection = new ColumnSelection(design, take(this.variables, positions));
    const { rows, workspace } = design;
    const { simd } = workspace;
    const size = positions.length;
    const scales = workspace.allocateFloat64(take(this.scales, positions)).address;
    const offsets = workspace.allocateFloat64(take(this.offsets, positions)).address;
    const entries = selection.entries.address;
    const multiplyRows = this.createRowProduct();
    const sums = workspace.allocateFloat64(loss.outputs * rows);
    const scores = sums.address;
    return (x, out) => {
      sums.values.fill(0);
      simd.multiply(x, scales, entries, size);
      selection.addColumns(scores);
      if (intercept >= 0) simd.shiftScale(scores, -simd.dot(x, offsets, size), 1, scores, rows);
      multiplyRows(sums);
      const weightedSum = simd.sum(scores, rows);
      selection.dotColumns(scores);
      simd.multiply(entries, scales, out, size);
      simd.axpy(-weightedSum, offsets, out, size);
    };
  }

  /** Returns a function that multiplies scores, in place, by the loss's Hessian in them. */
  protected createRowProduct(): (scores: Block) => void {
    const { loss, curvature } = this;
    const { rows, workspace } = loss.design;
    const { simd } = workspace;
    const weights = loss.scatterRows(curvature.weights);
    const couplings = loss.scatterRows(curvature.couplings);
    const sums = workspace.allocateFloat64(couplings.length && rows);
    return ({ address: scores }) => {
      sums.values.fill(0);
      for (let offset = 0; offset < 8 * couplings.length; offset += 8 * rows)
        simd.weightedAxpy(1, couplings.address + offset, scores + offset, sums.address, rows);
      simd.multiply(scores, weights.address, scores, weights.length);
      for (let offset = 0; offset < 8 * couplings.length; offset += 8 * rows)
        simd.weightedAxpy(-1, couplings.address + offset, sums.address, scores + offset, rows);
    };
  }

  #computeDiagonal(): Float64Array {
    const { loss, columns, outputs, scales, means } = this;
    const { design } = loss;
    const { weights, couplings, total } = this.curvature;
    const rowDiagonals = loss.scatterRows(
      loss.outputs > 1 ? weights.map((w, i) => w - couplings[i] ** 2) : weights,
    );
    const diagonal = new Float64Array(columns.length);
    for (let k = 0; k < columns.length; k++) {
      const address = rowDiagonals.getAddress(outputs[k] * design.rows);
      const squares = design.weightedDot(columns[k], address);
      diagonal[k] = (squares - total * means[k] * means[k]) * scales[k] * scales[k];
    }
    return diagonal;
  }

  /** For one output. Centering is tracked as a scalar, so a sparse update stays sparse. */
  #createCenteredCursor(): HessianCursor {
    const { loss, curvature, columns, scales, means, intercept } = this;
    const { design } = loss;
    const weights = loss.scatterRows(curvature.weights).address;
    const sums = design.workspace.allocateFloat64(design.rows);
    let weightedSum = 0;
    let interceptProduct = 0;
    return {
      getProduct: (k) =>
        k === intercept
          ? interceptProduct
          : scales[k] * (design.dot(columns[k], sums.address) - means[k] * weightedSum),
      move(k, amount) {
        if (k === intercept) interceptProduct += curvature.total * amount;
        else design.addWeightedColumn(columns[k], amount * scales[k], weights, sums.address);
        weightedSum += curvature.total * means[k] * scales[k] * amount;
      },
    };
  }

  /** For several outputs, where a row's Hessian is diag(weights) − uuᵀ. */
  #createCoupledCursor(): HessianCursor {
    const { loss, curvature, columns, outputs, scales } = this;
    const { design } = loss;
    const weights = loss.scatterRows(curvature.weights).address;
    const couplings = loss.scatterRows(curvature.couplings).address;
    const sums = design.workspace.allocateFloat64((loss.outputs + 1) * design.rows);
    const coupledSums = sums.getAddress(loss.outputs * design.rows);
    return {
      getProduct(k) {
        const offset = 8 * outputs[k] * design.rows;
        const coupling = design.weightedDot(columns[k], couplings + offset, coupledSums);
        return scales[k] * (design.dot(columns[k], sums.address + offset) - coupling);
      },
      move(k, amount) {
        const offset = 8 * outputs[k] * design.rows;
        const factor = amount * scales[k];
        design.addWeightedColumn(columns[k], factor, weights + offset, sums.address + offset);
        design.addWeightedColumn(columns[k], factor, couplings + offset, coupledSums);
      },
    };
  }
}
