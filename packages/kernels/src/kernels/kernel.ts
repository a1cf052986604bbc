/** Maps a scaled distance u ≥ 0 to a weight. No built-in kernel squares u. */
export interface Kernel {
  readonly name?: string;
  /** Whether it is smooth enough to tune by gradient. With `false`, estimators use a grid search. */
  readonly requiresGrad?: boolean;
  /** Whether weight(‖a − b‖) is a covariance function in any dimension, as `KernelRidge` needs. */
  readonly isPositiveDefinite?: boolean;
  /** Returns a finite, non-negative number. */
  weight(u: number): number;
  /** d weight / du. Without it, gradients are numerical. */
  derivative?(u: number): number;
  /** ln weight(u). With it, averages stay exact where every weight would underflow. */
  logWeight?(u: number): number;
}

/** A kernel of this package. */
export type BuiltInKernel = Kernel & Required<Omit<Kernel, "derivative">>;
