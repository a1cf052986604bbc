import { formatValue } from "@tunekit/linalg";
import * as v from "valibot";
import type { Column } from "../column.js";
import { throwInputError } from "../errors.js";
import { memoize } from "../memoize.js";
import type { DateOrder, DecimalMark } from "../read/options.js";
import type { Table } from "../table.js";

/** How a column's values are written. It resolves ambiguous cells when predicting. */
export interface ValueFormat {
  decimal?: DecimalMark;
  unit?: string;
  dateOrder?: DateOrder;
  /** The first of the 100 years that two-digit years denote; `null` if the dates span more. */
  centuryStart?: number | null;
  /** Whether 09:00-05:00 is a time with a UTC offset instead of a range of times. */
  hasTimeOffsets?: boolean;
  /** Whether durations are written h:mm:ss, which makes one of two fields ambiguous. */
  hasSeconds?: boolean;
}

/** Creates the schemas of the fields of a saved {@link ValueFormat}. */
export function createFormatFields(): v.ObjectEntries {
  return {
    decimal: v.optional(v.picklist([".", ","])),
    unit: v.optional(v.string()),
    dateOrder: v.optional(v.picklist(["dmy", "mdy"])),
    centuryStart: v.nullish(v.pipe(v.number(), v.integer())),
    hasTimeOffsets: v.optional(v.boolean()),
    hasSeconds: v.optional(v.boolean()),
  };
}

/** A column converted to numbers. */
export interface Conversion {
  /** NaN where the cell is missing or cannot be parsed. */
  values: Float64Array;
  format: ValueFormat;
  /** Set if a cell has two possible values, in which case `values` must not be used. */
  ambiguity?: { textIndex: number; message: string };
  /** An assumption to report in the column's summary. */
  note?: string;
}

/** Throws an error that names the cell if `conversion` is ambiguous. */
export function checkUnambiguous(table: Table, column: Column, { ambiguity }: Conversion): void {
  if (!ambiguity) return;
  const { textIndex, message } = ambiguity;
  const row = (column.codes as Int32Array).indexOf(textIndex + 1);
  throwInputError(
    table.getLocation(row, column),
    `${formatValue(column.texts[textIndex])} ${message}`,
  );
}

/** A bit mask: 1 if some cell fits only the first convention, 2 if only the second. */
export type Evidence = number;

/** Returns the convention that `evidence` supports, unless it supports both or neither. */
export function selectConvention<T>(
  evidence: Evidence,
  conventions: readonly [T, T],
): T | undefined {
  return conventions[evidence - 1];
}

/** The values of a column's texts under two conventions, such as day first and month first. */
export class CandidateValues {
  /** NaN where a text is invalid under the convention. */
  readonly first: Float64Array;
  readonly second: Float64Array;
  evidence: Evidence = 0;
  /** The index of the first text that has two different values, or −1. */
  ambiguousIndex = -1;
  /** Whether some text is invalid under both conventions. */
  hasUnparsed = false;

  constructor(textCount: number) {
    this.first = new Float64Array(textCount);
    this.second = new Float64Array(textCount);
  }

  set(index: number, first = NaN, second = NaN): void {
    this.first[index] = first;
    this.second[index] = second;
    if (Number.isNaN(first) !== Number.isNaN(second)) this.evidence |= Number.isNaN(first) ? 2 : 1;
    else if (Number.isNaN(first)) this.hasUnparsed = true;
    else if (this.ambiguousIndex < 0 && this.isAmbiguous(index)) this.ambiguousIndex = index;
  }

  isAmbiguous(index: number): boolean {
    return Math.abs(this.first[index] - this.second[index]) > 0;
  }

  /** Returns each value under the preferred convention, or under the other if invalid. */
  selectValues(prefersSecond: boolean): Float64Array {
    const fallback = prefersSecond ? this.first : this.second;
    const values = (prefersSecond ? this.second : this.first).slice();
    for (let k = 0; k < values.length; k++) if (Number.isNaN(values[k])) values[k] = fallback[k];
    return values;
  }
}

/** Creates a cached function that combines the evidence of a table's fully parsed columns. */
export function createEvidenceCollector(
  parse: (column: Column) => { candidates: CandidateValues },
): (table: Table) => Evidence {
  return memoize((table: Table) =>
    table.columns
      .map((column) => parse(column).candidates)
      .reduce((mask, { hasUnparsed, evidence }) => (hasUnparsed ? mask : mask | evidence), 0),
  );
}
