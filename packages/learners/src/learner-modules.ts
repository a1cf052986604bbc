// The prediction module of each class in learners.ts. A line here adds it to `LEARNER_MODULES`.
export {
  gradientBoostingClassifierModule,
  gradientBoostingRegressorModule,
} from "./boosting/modules.js";
export { randomForestClassifierModule, randomForestRegressorModule } from "./forest/modules.js";
export { kernelRidgeModule } from "./kernel-ridge/module.js";
export { kNeighborsClassifierModule, kNeighborsRegressorModule } from "./neighbors/modules.js";
export { svcModule, svrModule } from "./svm/modules.js";
export { decisionTreeClassifierModule, decisionTreeRegressorModule } from "./trees/modules.js";
