// The part of each datafit that prediction reads. It imports no loss or derivative.
import { Workspace } from "@tunekit/linalg";
import { builtIn, describePart, partRule, type Rule, rule } from "@tunekit/options";
import type { Datafit } from "./datafit.js";
import { applyExp } from "./elementwise.js";

/** What converts a model's scores to predictions. Every datafit is one. */
export type Link = Pick<Datafit, "name" | "outputs" | "isLogLoss" | "inverseLink">;

/** Replaces each log odds by its probability. */
export function applySigmoid(scores: Float64Array): void {
  applyExp(scores, -1);
  for (let i = 0; i < scores.length; i++) scores[i] = 1 / (1 + scores[i]);
}

/**
 * Writes the softmax of each row of column-major `scores` to `out`, which may be `scores`.
 * A row's log-sum-exp is its entry of `maxima` plus the logarithm of its entry of `sums`.
 */
export function computeSoftmax(
  scores: Float64Array,
  rowCount: number,
  out: Float64Array,
): { maxima: Float64Array; sums: Float64Array } {
  const workspace = Workspace.borrow(8 * (scores.length + 3 * rowCount) + 256);
  const { simd } = workspace;
  const copy = workspace.allocateFloat64(scores);
  const maxima = workspace.allocateFloat64(scores.subarray(0, rowCount));
  const sums = workspace.allocateFloat64(rowCount);
  const inverses = workspace.allocateFloat64(rowCount);
  const length = scores.length / rowCount;
  const columns = Array.from({ length }, (_, c) => copy.getAddress(c * rowCount));
  for (const column of columns) simd.takeMaxima(maxima.address, column, maxima.address, rowCount);
  for (const column of columns) {
    simd.axpy(-1, maxima.address, column, rowCount);
    simd.exp(column, 1, column, rowCount);
    simd.axpy(1, column, sums.address, rowCount);
  }
  simd.reciprocal(sums.address, 0, inverses.address, rowCount);
  for (const column of columns) simd.multiply(column, inverses.address, column, rowCount);
  out.set(copy.values);
  const result = { maxima: maxima.values.slice(), sums: sums.values.slice() };
  workspace.release();
  return result;
}

/** Like `createDatafitRule`, but resolves a built-in to its link alone, which saves as the datafit does. */
export function createLinkRule(): Rule<Link> {
  const defineLink =
    (name: string, link: Link = {}) =>
    (options: object = {}) =>
      builtIn(name, { ...options }, { ...link });
  const logLink: Link = { inverseLink: (scores) => applyExp(scores) };
  const links: Record<string, (options: never) => Link> = {
    squared: defineLink("squared"),
    logistic: defineLink("logistic", { isLogLoss: true, inverseLink: applySigmoid }),
    multinomial(options?: { classes?: number }) {
      const outputs = rule.integer({ min: 2 })(options?.classes, "multinomialLoss: classes");
      const inverseLink = (scores: Float64Array) =>
        computeSoftmax(scores, scores.length / outputs, scores);
      return defineLink("multinomial", { outputs, isLogLoss: true, inverseLink })(options);
    },
    poisson: defineLink("poisson", logLink),
    tweedie: defineLink("tweedie", logLink),
    huber: defineLink("huber"),
    quantile: defineLink("quantile"),
    cox: defineLink("cox"),
  };
  const readLink = partRule<Link & Partial<Datafit>>("datafit", links, ["evaluate"]);
  return (value, where) => (describePart(value) ? (value as Link) : readLink(value, where));
}
