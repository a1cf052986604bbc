import type { ValidationLoss } from "@tunekit/model";

/** A model's validation loss, as it is displayed. Tuning on the same folds biases it downward. */
export interface Validation {
  /** The metric's display name, such as "RMSE" or "log loss". */
  measure: string;
  loss: number;
  /** An ensemble's base learners, with the same metric. */
  machines?: { name: string; loss: number }[];
}

const METRIC_NAMES: Record<string, string> = {
  mse: "RMSE",
  log_loss: "log loss",
  poisson: "half Poisson deviance",
  tweedie: "half Tweedie deviance",
  huber: "Huber loss",
  quantile: "smoothed pinball loss",
  cox: "negative log partial likelihood",
  brier: "Brier score",
};

/** Converts a validation loss for display. MSE becomes RMSE, which has the target's units. */
export function toValidation({ metric, loss, baseLearners }: ValidationLoss): Validation {
  const convert = (value: number): number => (metric === "mse" ? Math.sqrt(value) : value);
  return {
    measure: METRIC_NAMES[metric] ?? metric,
    loss: convert(loss),
    machines: baseLearners?.map(({ name, loss }) => ({ name, loss: convert(loss) })),
  };
}
