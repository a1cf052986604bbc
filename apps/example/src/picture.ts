// Prints the README's figure: one SVG with three charts of fitted models.
import { MixCOBRARegressor } from "@tunekit/cobra";
import { KNeighborsRegressor, RandomForestRegressor } from "@tunekit/learners";
import { Lasso } from "@tunekit/linear";
import { friedman1, sparseRegression } from "@tunekit/model/testing";
import { adam } from "@tunekit/optimizers";
import { lossSurface, predictedVsActual, validationCurve } from "@tunekit/plots";

const CHART_SIZE = { width: 290, height: 280 };
const CHART_GAP = 16;

const wideData = sparseRegression({ rows: 120, columns: 200, informative: 5, noise: 2 });
const lasso = await new Lasso().fit(wideData.X, wideData.y);
const curve = await lasso.path(wideData.X, wideData.y, { count: 30 });

const train = friedman1({ rows: 400, columns: 8 });
const test = friedman1({ rows: 80, columns: 8, seed: 1 });
const machines = [new Lasso(), new KNeighborsRegressor(), new RandomForestRegressor()];
// Adam starts far from the optimum, so that its trajectory is visible.
const optimizer = adam({ learningRate: 0.3, beta1: 0.7, initRange: [0.1, 0.11] });
const mix = await new MixCOBRARegressor({ machines, optimizer }).fit(train.X, train.y);

const charts = [
  validationCurve(lasso, { ...CHART_SIZE, curve, title: "Lasso finds its alpha" }),
  lossSurface(await mix.objective(), {
    ...CHART_SIZE,
    path: mix,
    title: "MixCOBRA follows a gradient",
  }),
  predictedVsActual(test.y, mix.predictInterval(test.X), {
    ...CHART_SIZE,
    title: "Predictions, with intervals",
  }),
];

const width = charts.length * (CHART_SIZE.width + CHART_GAP) + CHART_GAP;
const height = CHART_SIZE.height + 2 * CHART_GAP;
const positionedCharts = charts.map(
  (chart, k) =>
    `<g transform="translate(${CHART_GAP + k * (CHART_SIZE.width + CHART_GAP)},${CHART_GAP})">${chart}</g>`,
);

// The SVG has an opaque background, so it is legible on light and dark pages.
console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>A Lasso search, a MixCOBRA loss surface, and predictions with intervals</title>
<style>
:root { color: #1b2230; } #card { fill: #fff; stroke: #d1d9e0; }
@media (prefers-color-scheme: dark) { :root { color: #e4e8ef; } #card { fill: #151b23; stroke: #3d444d; } }
</style>
<rect id="card" x="0.5" y="0.5" width="${width - 1}" height="${height - 1}" rx="8"/>
${positionedCharts.join("\n")}
</svg>`);
