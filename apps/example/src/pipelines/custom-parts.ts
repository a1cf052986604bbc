// Fits a KernelSmoother with a custom kernel (Matérn 3/2) and a custom update rule (sign descent).
import { KernelSmoother } from "@tunekit/cobra";
import type { Kernel } from "@tunekit/kernels";
import { friedman1 } from "@tunekit/model/testing";
import { descent } from "@tunekit/optimizers";

const matern: Kernel = {
  name: "matern",
  weight: (u) => (1 + u) * Math.exp(-u),
  derivative: (u) => -u * Math.exp(-u),
};

const signDescent = descent(
  {
    name: "sign",
    step: (x, lr, grad) => ({ x: x.map((value, k) => value - lr * Math.sign(grad[k])) }),
  },
  { learningRate: 0.05, normalizeStep: false, maxIter: 25 },
);

const { X, y } = friedman1({ rows: 300, columns: 5 });
for (const optimizer of [signDescent, "lbfgs"]) {
  const model = await new KernelSmoother({ kernel: matern, optimizer }).fit(X, y);
  const { optimizer: name, score, evaluations } = model.optimization;
  const bandwidth = model.bandwidth.toPrecision(3);
  console.log(
    `${name}: CV loss ${score.toFixed(4)} at bandwidth ${bandwidth}, ${evaluations} evaluations`,
  );
}
