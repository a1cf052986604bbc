// The schemas that estimators build their `stateSchema` from, exported as the namespace `saved`.
export { count, dense, finite, fromRule, indices, label, vector } from "./schemas.js";
