// Every learner class. A line here exports it from the package and adds it to `LEARNERS`.
export {
  GradientBoostingClassifier,
  GradientBoostingRegressor,
} from "./boosting/gradient-boosting.js";
export { RandomForestClassifier, RandomForestRegressor } from "./forest/random-forest.js";
export { KernelRidge } from "./kernel-ridge/kernel-ridge.js";
export { KNeighborsClassifier, KNeighborsRegressor } from "./neighbors/k-neighbors.js";
export { SVC } from "./svm/svc.js";
export { SVR } from "./svm/svr.js";
export { DecisionTreeClassifier, DecisionTreeRegressor } from "./trees/decision-tree.js";
