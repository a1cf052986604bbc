import { createDatafitRule } from "@tunekit/model";
import { serve } from "@tunekit/parallel";
import { createPenaltyRule, Problem } from "@tunekit/solvers";
import { createFoldTask, type FoldsInput, jobs } from "./jobs.js";

serve({
  ...jobs,
  // Only this entry rebuilds every built-in part from its descriptor, so other bundles omit unused ones.
  folds(input: FoldsInput) {
    const { options } = input;
    const datafit = createDatafitRule()(options.datafit, "datafit");
    const penalty = createPenaltyRule()(options.penalty, "penalty");
    const problem = new Problem({ ...options, datafit, penalty });
    return Object.assign(createFoldTask(problem, input), { end: () => problem.release() });
  },
});
