// Recovers the 5 informative features in synthetic expression data of 160 patients and 3,000 genes.
import { AdaptiveLasso, Lasso } from "@tunekit/linear";
import { sparseRegression } from "@tunekit/model/testing";

const trainCount = 160;
const { X, y, coef } = sparseRegression({
  rows: trainCount + 100,
  columns: 3000,
  informative: 5,
  correlation: 0.5,
  seed: 1,
});
const formatGene = (gene: number): string => `gene${gene}`;
const trueSupport = coef.flatMap((effect, gene) => (effect === 0 ? [] : [gene]));
console.log(`true drivers: ${trueSupport.map(formatGene).join(" ")}`);

// The one-standard-error rule selects a sparser model at a small cost in accuracy.
for (const model of [new Lasso(), new AdaptiveLasso({ select: "one_standard_error" })]) {
  await model.fit(X.slice(0, trainCount), y.slice(0, trainCount));
  const { selected, coef: effects } = model;
  const topGenes = [...selected]
    .sort((a, b) => Math.abs(effects[b]) - Math.abs(effects[a]))
    .slice(0, 5);
  const score = model.score(X.slice(trainCount), y.slice(trainCount));
  console.log(
    `${model.type}: keeps ${selected.length} genes, R² ${score.toFixed(2)} on new patients`,
  );
  console.log(`  strongest: ${topGenes.map(formatGene).join(" ")}`);
}
