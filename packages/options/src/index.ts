export { builtIn, describePart, type PartInput, partRule } from "./parts.js";
export { readOptions } from "./read-options.js";
export type { Rule, Rules } from "./rules.js";
export * as rule from "./rules.js";
