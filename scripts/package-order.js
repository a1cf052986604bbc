/** The published libraries. Each may import only those before it. */
export const packageOrder = [
  "linalg",
  "options",
  "parallel",
  "gradients",
  "optimizers",
  "kernels",
  "model",
  "tuning",
  "solvers",
  "criteria",
  "linear",
  "learners",
  "cobra",
  "data",
  "auto",
  "plots",
];
