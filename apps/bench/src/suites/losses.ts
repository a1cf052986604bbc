import { moments, Random } from "@tunekit/linalg";
import { CoxRegression, MCPRegression, PoissonRegression } from "@tunekit/linear";
import { defineDataset, generateCorrelated, type SampleGenerator } from "../data/synthetic.js";
import { benchmarkEstimator, type Suite } from "../speed/workload.js";
import { CV_LOSS_QUALITY, configureGlmnet, getCvOptions } from "./sparse.js";

/** Replaces each target by a random draw. The score is the target, scaled to the given `deviation`. */
function createScoreGenerator(
  deviation: number,
  draw: (score: number, drawExponential: () => number) => number,
): SampleGenerator {
  return (rows, columns, seed) => {
    const { X, y } = generateCorrelated(rows, columns, seed);
    const factor = deviation / moments(y).deviation;
    const random = new Random(seed + 1);
    const drawExponential = (): number => -Math.log(1 - random.uniform());
    return { X, y: y.map((value) => draw(factor * value, drawExponential)) };
  };
}

/** Counts the arrivals of a Poisson process of rate exp(score) in one unit of time. */
const generateCounts = createScoreGenerator(1, (score, drawExponential) => {
  let count = 0;
  for (let time = drawExponential(); time < Math.exp(score); time += drawExponential()) count++;
  return count;
});

/** Signed times at the hazard exp(score). Independent censoring ends about a third of the rows. */
const generateTimes = createScoreGenerator(2, (score, drawExponential) => {
  const [eventTime, censoringTime] = [drawExponential() / Math.exp(score), 3 * drawExponential()];
  return eventTime < censoringTime ? eventTime : -censoringTime;
});

const DEFAULTS = { quality: CV_LOSS_QUALITY, threads: "one", hasSlowPeers: true } as const;

/** Workloads for counts, censored times and a concave penalty. */
export const lossesSuite: Suite = {
  title: "Counts, survival and concave penalties",
  workloads: [
    {
      ...DEFAULTS,
      name: "losses/poisson",
      title: "L1 Poisson",
      createData: defineDataset(generateCounts, 5000, 300),
      createBenchmark: benchmarkEstimator((data) => new PoissonRegression(getCvOptions(data))),
      peers: { glmnet: configureGlmnet("poisson"), skglm: { name: "poisson" } },
    },
    {
      ...DEFAULTS,
      name: "losses/cox",
      title: "L1 Cox",
      createData: defineDataset(generateTimes, 400, 3000),
      createBenchmark: benchmarkEstimator(
        (data) => new CoxRegression({ ...getCvOptions(data), signedTimes: true }),
      ),
      peers: { glmnet: configureGlmnet("cox"), skglm: { name: "cox" } },
    },
    {
      ...DEFAULTS,
      name: "losses/mcp",
      title: "MCP",
      createData: defineDataset(generateCorrelated, 500, 1000),
      createBenchmark: benchmarkEstimator((data) => new MCPRegression(getCvOptions(data))),
      peers: { skglm: { name: "mcp" } },
    },
  ],
};
