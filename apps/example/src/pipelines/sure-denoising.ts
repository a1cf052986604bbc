// Denoises a signal that is sparse in a cosine basis. Stein's unbiased risk estimate (SURE) selects
// alpha from the known noise level, so no samples are held out.
import { Sure } from "@tunekit/criteria";
import { Random } from "@tunekit/linalg";
import { Lasso } from "@tunekit/linear";
import { rmse } from "@tunekit/model";

const sampleCount = 256;
const sigma = 0.5;
const random = new Random(1);

const basis = Array.from({ length: sampleCount }, (_, t) =>
  Array.from({ length: sampleCount - 1 }, (_, k) =>
    Math.cos((Math.PI * (t + 0.5) * (k + 1)) / sampleCount),
  ),
);
const clean = basis.map(
  (basisRow) => 1.5 * basisRow[2] - basisRow[10] + 0.7 * basisRow[27] + 0.4 * basisRow[60],
);
const noisy = clean.map((value) => value + sigma * random.normal());

const model = await new Lasso({ criterion: new Sure({ sigma, probes: 8 }) }).fit(basis, noisy);

console.log(
  `alpha ${model.alpha.toPrecision(3)} keeps ${model.selected.length} of ${sampleCount - 1} waves`,
);
console.log(`noisy RMSE ${rmse(clean, noisy).toFixed(3)}`);
console.log(`denoised RMSE ${rmse(clean, model.predict(basis)).toFixed(3)}`);
