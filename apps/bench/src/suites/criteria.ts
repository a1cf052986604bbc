import {
  type Criterion,
  CrossVal,
  gradSearch,
  HeldOutLogistic,
  HeldOutMSE,
  hoagSearch,
  Sure,
  search,
} from "@tunekit/criteria";
import {
  backward,
  forward,
  implicit,
  implicitForward,
  l1,
  logisticLoss,
  Problem,
  squaredLoss,
} from "@tunekit/solvers";
import { type Dataset, getFolds } from "../data/dataset.js";
import { binarizeTarget, defineDataset, generateCorrelated } from "../data/synthetic.js";
import type { Suite, Workload } from "../speed/workload.js";

const ROW_COUNT = 500;
const COLUMN_COUNT = 1000;

/** Close to the cross-validated optimum for this dataset, so the support size is realistic. */
const ALPHA = 0.15;

const createLassoProblem = ({ X, y }: Dataset): Problem =>
  new Problem({ X, y, datafit: squaredLoss(), penalty: l1() });

const createCrossVal = (data: Dataset): Criterion =>
  new CrossVal({ folds: getFolds(data), warmStart: true });

/**
 * Creates a single-threaded workload that times `run`. Each call must construct its own problem and
 * criterion, because both cache their results.
 */
function createWorkload(
  name: string,
  title: string,
  run: (data: Dataset) => Promise<{ value: number }>,
  baseline?: Workload,
): Workload {
  return {
    name: `criteria/${name}`,
    title,
    createData: defineDataset(generateCorrelated, ROW_COUNT, COLUMN_COUNT),
    phases: ["run"],
    createBenchmark(data) {
      let cvLoss: number | undefined;
      const phases = {
        async run(): Promise<void> {
          cvLoss = (await run(data)).value;
        },
      };
      return { phases, getReport: () => ({ cvLoss }) };
    },
    baseline: baseline && { workload: baseline, side: "tunekit" },
    quality: { metric: "CV loss" },
    threads: "one",
  };
}

const heldOut = createWorkload("held-out", "HeldOutMSE and its hypergradient", (data) =>
  new HeldOutMSE(getFolds(data)[0]).valueAndHypergrad(createLassoProblem(data), ALPHA),
);

const hypergradients = Object.entries({ implicit, implicitForward, forward, backward }).map(
  ([name, hypergrad]) =>
    createWorkload(
      name,
      `The same by \`${name}\``,
      (data) =>
        new HeldOutMSE(getFolds(data)[0]).valueAndHypergrad(createLassoProblem(data), ALPHA, {
          hypergrad,
        }),
      heldOut,
    ),
);

const logistic = createWorkload(
  "logistic",
  "HeldOutLogistic and its hypergradient",
  (data) => {
    const y = data.y.map((code) => 2 * code - 1);
    const problem = new Problem({ X: data.X, y, datafit: logisticLoss(), penalty: l1() });
    return new HeldOutLogistic(getFolds(data)[0]).valueAndHypergrad(problem, ALPHA / 6);
  },
  heldOut,
);

const createSearchRun =
  (runSearch: typeof search, createCriterion = createCrossVal) =>
  (data: Dataset) =>
    runSearch(createLassoProblem(data), { criterion: createCriterion(data), threads: 1 });

const defaultSearch = createWorkload("search", "`search` on CrossVal", createSearchRun(search));

const createSure = (): Criterion => new Sure({ sigma: 2, warmStart: true });

/** Times each criterion, hypergradient method and search against the default one. */
export const criteriaSuite: Suite = {
  title: "Criteria, hypergradients and searches",
  workloads: [
    heldOut,
    ...hypergradients,
    {
      ...logistic,
      createData: defineDataset(binarizeTarget(generateCorrelated), ROW_COUNT, COLUMN_COUNT),
    },
    createWorkload(
      "cross-val",
      "CrossVal and its hypergradient",
      (data) => createCrossVal(data).valueAndHypergrad(createLassoProblem(data), ALPHA),
      heldOut,
    ),
    createWorkload(
      "sure",
      "Sure and its hypergradient",
      (data) => createSure().valueAndHypergrad(createLassoProblem(data), ALPHA),
      heldOut,
    ),
    defaultSearch,
    createWorkload(
      "search-sure",
      "`search` on Sure",
      createSearchRun(search, createSure),
      defaultSearch,
    ),
    createWorkload(
      "grad-search",
      "`gradSearch` on CrossVal",
      createSearchRun(gradSearch),
      defaultSearch,
    ),
    createWorkload(
      "hoag-search",
      "`hoagSearch` on CrossVal",
      createSearchRun(hoagSearch),
      defaultSearch,
    ),
  ],
};
