import type { Suite } from "../speed/workload.js";
import { aggregationSuite } from "./aggregation.js";
import { boostingSuite } from "./boosting.js";
import { componentsSuite } from "./components.js";
import { criteriaSuite } from "./criteria.js";
import { learnersSuite } from "./learners.js";
import { lossesSuite } from "./losses.js";
import { penaltiesSuite } from "./penalties.js";
import { scaleSuite } from "./scale.js";
import { sparseSuite } from "./sparse.js";
import { untunedSuite } from "./untuned.js";
import { usageSuite } from "./usage.js";

/** The suites on synthetic data, in the order of the report. */
export const SUITES: Suite[] = [
  sparseSuite,
  aggregationSuite,
  learnersSuite,
  boostingSuite,
  scaleSuite,
  penaltiesSuite,
  lossesSuite,
  untunedSuite,
  criteriaSuite,
  componentsSuite,
  usageSuite,
];
