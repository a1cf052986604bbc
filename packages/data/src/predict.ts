// Applies a saved encoding to a table. This entry imports no file reader or CSV parser.
export { type Encoded, FittedEncoding } from "./encode/fitted-encoding.js";
export { numbersOf } from "./encode/numbers-of.js";
export {
  type ColumnFormat,
  createColumnFormatSchema,
  inferColumnFormat,
  normalizeCategory,
  readCategories,
  readNumbers,
} from "./encode/read-values.js";
export { formatCount, formatNames, throwInputError } from "./errors.js";
export { type TableInput, toTable } from "./read/to-table.js";
export type { Table } from "./table.js";
