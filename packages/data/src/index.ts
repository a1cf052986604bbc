export { type ColumnOptions, createColumnRules } from "./encode/column-options.js";
export type { ColumnSummary } from "./encode/fit-column.js";
export { readTarget, type Target, type TargetOptions } from "./encode/read-target.js";
export { checkLimit, LIMITS } from "./limits.js";
export * from "./predict.js";
export { type Prepared, prepare } from "./prepare.js";
export type { DateOrder, DecimalMark, Format, ParseOptions } from "./read/options.js";
export { parseTable, type ReadOptions, readTable } from "./read/read-table.js";
export { writeCsv } from "./write-csv.js";
