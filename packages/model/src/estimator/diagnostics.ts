/** One evaluation of the validation loss during tuning. */
export interface Trial {
  /** The hyperparameter values that were evaluated, by name. */
  params: Record<string, number>;
  loss: number;
  /** The standard error of `loss` across folds. */
  standardError?: number;
  /** The norm of the gradient of `loss` in the tuned parameters. */
  gradNorm?: number;
  /** The trial belongs to the coarse scan that selected the starting point of the search. */
  isScan?: boolean;
}

/** The loss on validation rows at the selected hyperparameters. Selection biases it downward. */
export interface ValidationLoss {
  /** "mse", "log_loss", "brier", or the name of the loss or criterion given in the options. */
  metric: string;
  loss: number;
  /** The loss of each base learner of an ensemble, with the same metric and rows. */
  baseLearners?: { name: string; loss: number }[];
}

/** How a fit terminated and how it was tuned, in the same form for every estimator. */
export interface Diagnostics {
  /** The termination status of the final solve. A method with no iteration reports "converged". */
  status: "converged" | "max_iterations" | "stalled";
  validation?: ValidationLoss;
  /** The tuning history in evaluation order; empty if nothing was tuned. */
  trials: Trial[];
  /** One sentence for each limit at which the fit or its tuning stopped. */
  warnings: string[];
}

/** Fills in the fields that an estimator omits, and adds the warning for its `status`. */
export function completeDiagnostics(partial: Partial<Diagnostics>): Diagnostics {
  const { status = "converged", validation, trials = [], warnings = [] } = structuredClone(partial);
  if (status !== "converged") {
    warnings.unshift(`The solver stopped before it converged (${status}).`);
  }
  return { status, validation, trials, warnings };
}
