import { Cholesky, createMatrixView, Random, TunekitError, Workspace } from "@tunekit/linalg";
import type { Kernel } from "../kernels/kernel.js";

/** A kernel that declares nothing is tested on this many points of a cube, at each side length. */
const PROBE = { pointCount: 60, dimensions: 4, sides: [0.3, 1, 3, 10] };
/** Added to the diagonal, relative to it, so that rounding error cannot fail the test. */
const JITTER = 1e-6;

function hasPositiveDefiniteGrams(kernel: Kernel): boolean {
  const { pointCount, dimensions, sides } = PROBE;
  const random = new Random(0);
  const points = Array.from({ length: pointCount }, () =>
    Array.from({ length: dimensions }, () => random.uniform()),
  );
  const distances = points.flatMap((a) =>
    points.map((b) => Math.hypot(...a.map((x, j) => x - b[j]))),
  );
  const workspace = Workspace.borrow();
  const isDefinite = sides.every((side) => {
    const gram = workspace.allocateFloat64(
      distances.map((d) => kernel.weight(side * d) * (d > 0 ? 1 : 1 + JITTER)),
    );
    return (
      new Cholesky(workspace.simd, createMatrixView(gram.address, pointCount)).rank === pointCount
    );
  });
  workspace.release();
  return isDefinite;
}

/** Throws unless `kernel` declares that it is positive definite, or passes a test on sample points. */
export function checkPositiveDefinite(where: string, kernel: Kernel): void {
  if (kernel.isPositiveDefinite ?? hasPositiveDefiniteGrams(kernel)) return;
  const message = `${where}: the ${kernel.name ?? "given"} kernel is not positive definite. Use "matern", "rbf", cauchy(), reverseCosh(), or exponential() with an exponent of at most 2.`;
  throw new TunekitError("invalid_option", message);
}
