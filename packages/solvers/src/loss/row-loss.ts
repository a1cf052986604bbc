import { normalizeWeights, TunekitError, take } from "@tunekit/linalg";
import type { Datafit, DatafitRows } from "@tunekit/model";
import { ColumnSelection } from "../design/column-selection.js";
import type { QuantizedDesign } from "../design/quantized-design.js";
import type { ProblemData } from "../problem-data.js";
import type { ColumnMoments, MeanLoss, PointLoss, SparseWeights } from "./mean-loss.js";
import { computeRowHessian } from "./row-hessian.js";
import { RowSubset } from "./row-subset.js";

const NO_COUPLINGS = new Float64Array(0);

/** Each warm start of each fold holds an evaluation. Beyond this many scores, they would total 100 MB. */
const MAX_RETAINED_SCORES = 150_000;
/** A hypergradient alternates between a training loss and a validation loss. */
const RECENT_EVALUATION_COUNT = 2;

/** For each design, the large evaluations that still hold their derivatives, newest first. */
const recentSlots = new WeakMap<object, { rows?: DatafitRows }[]>();

/** The weighted mean of any datafit over some rows, by passes over the design's columns. */
export class RowLoss extends RowSubset implements MeanLoss {
  readonly #scoreOffset: number;
  readonly #y: Float64Array;
  readonly #weights: Float64Array;

  /** `scoreOffset` is added to every score. Rows of weight 0 are omitted. */
  constructor(data: ProblemData, allRows: Int32Array, datafit: Datafit, scoreOffset: number) {
    const { weights, settings } = data;
    const rows = weights?.includes(0) ? allRows.filter((row) => weights[row] > 0) : allRows;
    super(data, rows, datafit);
    this.#y = take(settings.y, rows);
    // Subtracting it from the targets instead keeps the precision of small residuals.
    const targetOffset = datafit.isQuadratic || datafit.isResidualLoss ? scoreOffset : 0;
    for (let i = 0; i < rows.length; i++) this.#y[i] -= targetOffset;
    this.#scoreOffset = scoreOffset - targetOffset;
    this.#weights = normalizeWeights(rows.length, weights && take(weights, rows));
  }

  computeMoments(): ColumnMoments {
    const { design } = this;
    const means = new Float64Array(design.features + 1);
    const squares = new Float64Array(means.length);
    design.workspace.withScratch(() => {
      const { address } = this.scatterRows(this.#weights);
      for (let j = 0; j < means.length; j++) {
        means[j] = design.dot(j, address);
        squares[j] = design.weightedDot(j, address);
      }
    });
    return { means, squares };
  }

  evaluate(point: SparseWeights): PointLoss {
    const { quantized } = this.design;
    const { value, getRows } = this.#retain(point);
    return {
      value,
      computeGradient: (variables) => this.#computeGradient(getRows(), variables),
      computeFullGradient: (scales, out) => this.#computeFullGradient(getRows(), scales, out),
      computeGradientBounds:
        quantized &&
        ((scales, out) => this.#computeFullGradient(getRows(), scales, out, quantized)),
      computeFenchelGap: (scale) => this.#computeFenchelGap(getRows(), value, scale),
      computeHessian: (request) => computeRowHessian(this, getRows(), request),
    };
  }

  /** Evaluates `point`. Large derivatives are dropped after later evaluations, and recomputed on use. */
  #retain(point: SparseWeights): { value: number; getRows(): DatafitRows } {
    const slot: { rows?: DatafitRows } = {};
    const fill = (): number => {
      const { value, rows } = this.#evaluateRows(point);
      slot.rows = rows;
      if (rows.scores.length > MAX_RETAINED_SCORES) {
        const slots = recentSlots.getOrInsert(this.design, []);
        slots.unshift(slot);
        for (const old of slots.splice(RECENT_EVALUATION_COUNT)) old.rows = undefined;
      }
      return value;
    };
    function getRows(): DatafitRows {
      if (!slot.rows) fill();
      return slot.rows as DatafitRows;
    }
    return { value: fill(), getRows };
  }

  #evaluateRows(point: SparseWeights): { value: number; rows: DatafitRows } {
    const scores = this.#computeScores(point);
    const rows: DatafitRows = {
      y: this.#y,
      weights: this.#weights,
      scores,
      slopes: new Float64Array(scores.length),
      curvatures: new Float64Array(scores.length),
      couplings: this.outputs > 1 ? new Float64Array(scores.length) : NO_COUPLINGS,
    };
    const value = this.datafit.evaluate(rows);
    if (typeof value === "number") return { value, rows };
    throw new TunekitError("part_failed", "The datafit's evaluate did not return a number.");
  }

  #computeScores({ variables, values }: SparseWeights): Float64Array {
    const { design, rows, outputs } = this;
    const scores = new Float64Array(outputs * rows.length);
    design.workspace.withScratch(() => {
      const sums = design.workspace.allocateFloat64(outputs * design.rows);
      const selection = new ColumnSelection(design, variables);
      selection.entries.values.set(values);
      if (this.#scoreOffset !== 0) sums.values.fill(this.#scoreOffset);
      selection.addColumns(sums.address);
      const allScores = sums.values;
      for (let cell = 0, start = 0; cell < scores.length; start += design.rows) {
        for (let i = 0; i < rows.length; i++) scores[cell++] = allScores[start + rows[i]];
      }
    });
    return scores;
  }

  #computeGradient(evaluation: DatafitRows, variables: ArrayLike<number>): Float64Array {
    const { design } = this;
    return design.workspace.withScratch(() => {
      const selection = new ColumnSelection(design, variables);
      selection.dotColumns(this.scatterRows(evaluation.slopes, evaluation.weights).address);
      return selection.entries.values.slice();
    });
  }

  #computeFullGradient(
    evaluation: DatafitRows,
    scales: Float64Array,
    out: Float64Array,
    quantized?: QuantizedDesign,
  ): void {
    const { design } = this;
    design.workspace.withScratch(() => {
      const residuals = this.scatterRows(evaluation.slopes, evaluation.weights);
      const block = design.workspace.allocateFloat64(scales.length);
      const { simd } = design.workspace;
      const factors = design.workspace.allocateFloat64(scales).address;
      for (let output = 0; output < this.outputs; output++) {
        const first = output * design.rows;
        if (quantized) quantized.computeDotBounds(residuals, first, block);
        else design.dotColumns(0, block.length, residuals.getAddress(first), block.address);
        simd.multiply(block.address, factors, block.address, block.length);
        out.set(block.values, output * block.length);
      }
    });
  }

  #computeFenchelGap(evaluation: DatafitRows, value: number, scale: number): number {
    if (scale === 1 || !this.datafit.conjugate) return (1 - scale) ** 2 * Math.abs(value);
    const { weights, slopes, scores } = evaluation;
    let gradientDotScores = 0;
    for (let cell = 0; cell < scores.length; ) {
      for (let i = 0; i < weights.length; i++, cell++)
        gradientDotScores += weights[i] * slopes[cell] * scores[cell];
    }
    const conjugate = this.datafit.conjugate(evaluation, scale);
    return Math.max(0, value + conjugate - scale * gradientDotScores);
  }
}
