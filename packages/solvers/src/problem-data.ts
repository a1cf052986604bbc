import { TunekitError, type Workspace } from "@tunekit/linalg";
import { computeShifts, DenseDesign } from "./design/dense-design.js";
import { type Design, sampleRows } from "./design/design.js";
import { SparseDesign } from "./design/sparse-design.js";
import type { ProblemComponents, ProblemSettings } from "./options.js";
import { BlockLayout } from "./prox-newton/block-layout.js";
import { CholeskySolver } from "./prox-newton/cholesky-solver.js";
import type { OptimalityBuffers } from "./prox-newton/optimality-check.js";
import { computeTargetScale, type TargetScale } from "./target-scale.js";

/** The limit on coefficients, and on scores, over all outputs: 400 MB per vector. */
const MAX_VARIABLES = 50_000_000;

/** The data and buffers that all slices of a problem share. */
export interface ProblemData extends TargetScale {
  readonly settings: ProblemSettings;
  readonly components: ProblemComponents;
  readonly design: Design;
  readonly layout: BlockLayout;
  /** The penalty factor of each block; 0 for an intercept. */
  readonly factors: Float64Array;
  readonly outputs: number;
  readonly isQuadratic: boolean;
  /** The sample weights, scaled to a maximum of 1. */
  readonly weights?: Float64Array;
  /** Whether the design's last column is `settings.y`, which the Gram form requires. */
  readonly designHoldsY: boolean;
  readonly cholesky: CholeskySolver;
  /** Further workspaces to release with the problem. */
  readonly borrowedWorkspaces: WeakRef<Workspace>[];
  readonly optimalityBuffers: OptimalityBuffers;
}

/** The penalty factor of each block: 0 for an intercept, and otherwise that of its features. */
function computeBlockFactors(layout: BlockLayout, byFeature?: Float64Array): Float64Array {
  const { termIndices, starts, variables } = layout;
  const factors = new Float64Array(termIndices.length);
  for (let block = 0; block < termIndices.length; block++) {
    if (termIndices[block] < 0) continue;
    factors[block] = 1;
    for (let k = starts[block]; byFeature && k < starts[block + 1]; k++) {
      const feature = variables[k] % (byFeature.length + 1);
      if (k > starts[block] && byFeature[feature] !== factors[block]) {
        const message = `Problem: penaltyFactors[${feature}] is ${byFeature[feature]}, but the rest of group ${termIndices[block]} has ${factors[block]}; a group takes one factor.`;
        throw new TunekitError("invalid_option", message);
      }
      factors[block] = byFeature[feature];
    }
  }
  return factors;
}

/** Copies a problem's data into Wasm memory. */
export function createProblemData(
  settings: ProblemSettings,
  components: ProblemComponents,
): ProblemData {
  const { X, y, datafit, penalty, sampleWeight } = settings;
  const outputs = datafit.outputs ?? 1;
  if (outputs * Math.max(X.rows, X.columns) > MAX_VARIABLES) {
    const message = `Problem: ${X.rows} × ${X.columns} with ${outputs} outputs exceeds the limit of ${MAX_VARIABLES} scores or coefficients.`;
    throw new TunekitError("too_large", message);
  }
  const layout = new BlockLayout(penalty, X.columns, outputs);
  const factors = computeBlockFactors(layout, settings.penaltyFactors);
  const n = factors.length;
  const maxWeight = sampleWeight?.reduce((a, b) => Math.max(a, b)) ?? 1;
  const weights = sampleWeight?.map((weight) => weight / maxWeight);
  const targetScale = computeTargetScale(settings, weights);

  const sample = settings.fitIntercept ? sampleRows(X.rows, weights) : undefined;
  const shifted = y.map((value) => value - targetScale.scoreOffset);
  const design =
    X.format === "dense"
      ? new DenseDesign(X, shifted, computeShifts(X, sample))
      : new SparseDesign(X, shifted, sample);
  return {
    settings,
    components,
    design,
    outputs,
    isQuadratic: datafit.isQuadratic ?? false,
    weights,
    ...targetScale,
    designHoldsY: true,
    cholesky: new CholeskySolver(),
    borrowedWorkspaces: [],
    optimalityBuffers: [new Float64Array(n), new Int32Array(n), new Float64Array(n)],
    layout,
    factors,
  };
}

/** Whether the penalty is α/2·‖w‖² on every coefficient, with no sign constraint. */
export function isPlainRidge({ settings }: ProblemData): boolean {
  const { penalty, nonNegative, penaltyFactors, adaptive } = settings;
  return !!penalty.isRidge && !nonNegative && !penaltyFactors && !adaptive;
}

/** The same design with other targets. */
export function replaceTargets(data: ProblemData, y: Float64Array): ProblemData {
  const settings = { ...data.settings, y };
  return { ...data, settings, ...computeTargetScale(settings, data.weights), designHoldsY: false };
}
