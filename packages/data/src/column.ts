/** The cells of one column. Each is a plain number, a dictionary-encoded text, or missing. */
export interface Column {
  readonly name: string;
  /** NaN where the cell is not a plain number. */
  readonly numbers: Float64Array;
  /** k + 1 for `texts[k]`, −k − 1 for `missingTokens[k]`, otherwise 0. Absent if all are 0. */
  readonly codes?: Int32Array;
  /** The distinct texts, trimmed. */
  readonly texts: readonly string[];
  /** The distinct texts that mark a missing value, such as NA or #DIV/0!. */
  readonly missingTokens: readonly string[];
  /**
   * The count of fraction digits, where `String` would spell a number differently (250.10, 12,5),
   * and 0 elsewhere. Absent if all are 0.
   */
  readonly fractionDigits?: Uint8Array;
  /** The decimal mark of `numbers`, if some cell shows it unambiguously. */
  readonly decimalMark?: "." | ",";
  /** In a mostly empty table, the cells that are present. The arrays above then cost a cell per row on first use. */
  readonly sparse?: { readonly rows: readonly number[]; readonly cells: Column };
}

/** Creates a column whose `rows` hold `cells`, and whose other cells are missing. */
export function createSparseColumn(rows: number[], cells: Column, rowCount: number): Column {
  function scatter<T extends Float64Array | Int32Array | Uint8Array>(source: T, target: T): T {
    for (const [k, row] of rows.entries()) target[row] = source[k];
    return target;
  }
  const dense: { -readonly [Key in keyof Column]?: Column[Key] } = {};
  return {
    ...cells,
    sparse: { rows, cells },
    get numbers() {
      dense.numbers ??= scatter(cells.numbers, new Float64Array(rowCount).fill(NaN));
      return dense.numbers;
    },
    get codes() {
      dense.codes ??= cells.codes && scatter(cells.codes, new Int32Array(rowCount));
      return dense.codes;
    },
    get fractionDigits() {
      dense.fractionDigits ??=
        cells.fractionDigits && scatter(cells.fractionDigits, new Uint8Array(rowCount));
      return dense.fractionDigits;
    },
  };
}

/** Whether a cell is empty or holds a missing-value token. */
export function isMissing({ numbers, codes }: Column, row: number): boolean {
  return Number.isNaN(numbers[row]) && !(codes && codes[row] > 0);
}

/** Returns those of `rows` whose cell is not missing. */
export function findPresentRows(column: Column, rows: Int32Array): Int32Array {
  const present = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (!isMissing(column, rows[i])) present[count++] = rows[i];
  return count === rows.length ? present : present.slice(0, count);
}

/** Formats a number with a fixed count of fraction digits, keeping the sign of −0. */
export function formatFixed(value: number, fractionDigits: number, decimalMark = "."): string {
  const sign = 1 / value < 0 ? "-" : "";
  return sign + Math.abs(value).toFixed(fractionDigits).replace(".", decimalMark);
}

/** Returns a cell as text. A missing cell is empty, and 1.50 is shortened to 1.5. */
export function getCellText(column: Column, row: number): string {
  if (column.sparse) {
    const index = column.sparse.rows.indexOf(row);
    return index < 0 ? "" : getCellText(column.sparse.cells, index);
  }
  const { numbers, codes, texts, fractionDigits, decimalMark } = column;
  if (codes && codes[row] > 0) return texts[codes[row] - 1];
  if (decimalMark === "," && fractionDigits?.[row]) {
    return formatFixed(numbers[row], fractionDigits[row], decimalMark);
  }
  return Number.isNaN(numbers[row]) ? "" : String(numbers[row]);
}

/** Returns `textValues[k]` in each row that holds `texts[k]`, and elsewhere `defaults` or NaN. */
export function scatterTextValues(
  { numbers, codes = new Int32Array() }: Column,
  textValues: ArrayLike<number>,
  defaults?: Float64Array,
): Float64Array {
  const output = defaults?.slice() ?? new Float64Array(numbers.length).fill(NaN);
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] > 0) output[row] = textValues[codes[row] - 1];
  }
  return output;
}

/** Removes the increasing `rows` from an array in place, and returns a view of the rest. */
export function removeRows<T extends Float64Array | Int32Array | Uint8Array>(
  array: T,
  rows: number[],
): T {
  for (const [k, row] of rows.entries()) array.copyWithin(row - k, row + 1, rows[k + 1]);
  return array.subarray(0, array.length - rows.length) as T;
}
