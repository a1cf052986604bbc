import { formatValue, take } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";
import { areUnitsCompatible } from "../cells/formatted-number.js";
import { parseBoolean } from "../cells/tokens.js";
import type { Column } from "../column.js";
import { checkUnambiguous, createFormatFields, type ValueFormat } from "../convert/conversion.js";
import { throwInputError } from "../errors.js";
import type { Table } from "../table.js";
import type { ColumnEncoder } from "./column-encoder.js";
import {
  computeDatePart,
  DATE_PART_NAMES,
  type DatePartName,
  describeDatePart,
} from "./date-parts.js";
import { checkParsed, convertColumn, type NumericKind } from "./infer-column-type.js";

/** A column whose first feature is a number, seconds, or days since 1970. */
export interface NumericSpec extends ValueFormat {
  name: string;
  kind: NumericKind;
  /** Whether cells that fail to parse are treated as missing. */
  coerce?: boolean;
  /** Whether every training value is 0 or 1, so that false and true are accepted too. */
  isBoolean?: boolean;
  /** Whether some training value is missing. */
  hasMissing?: boolean;
  /** Values that are read as missing, such as -999. */
  sentinels?: number[];
  /** Present if some training values are outliers. */
  inlierRange?: [number, number];
  /** For dates with enough distinct values: the calendar features that follow the first. */
  parts?: DatePartName[];
}

/** Converts every row of a column, and validates the cells of `rows`. */
function readValues(
  table: Table,
  column: Column,
  spec: NumericSpec,
  rows: Int32Array,
): Float64Array {
  const numeric = convertColumn(table, column, rows, spec.kind, spec);
  const booleans = spec.isBoolean ? column.texts.map((text) => Number(parseBoolean(text))) : [];
  if (!booleans.every(Number.isNaN)) {
    numeric.values = numeric.values.map((value, row) => {
      const boolean = booleans[(column.codes as Int32Array)[row] - 1];
      return boolean >= 0 ? boolean : value;
    });
    numeric.unparsedRows = numeric.unparsedRows.filter((row) => Number.isNaN(numeric.values[row]));
  }
  if (!spec.coerce) checkParsed(table, column, numeric, "Correct it, or leave the cell empty.");
  checkUnambiguous(table, column, numeric);
  const { values } = numeric;
  const { unit = "" } = numeric.format;
  const hasTrainingUnit = areUnitsCompatible(unit, spec.unit ?? "");
  const wrongUnitRow = hasTrainingUnit ? undefined : rows.find((row) => Math.abs(values[row]) > 0);
  if (wrongUnitRow !== undefined) {
    const expected = spec.unit ? `in ${formatValue(spec.unit)}` : "without a unit";
    throwInputError(
      table.getLocation(wrongUnitRow, column),
      `expected numbers ${expected}, as in training, but found ${unit ? formatValue(unit) : "no unit"}.`,
    );
  }
  return values;
}

/** Encodes numbers, durations and dates. */
export const numericEncoder: ColumnEncoder<NumericSpec> = {
  createSchema() {
    const flag = v.optional(v.boolean());
    return {
      coerce: flag,
      isBoolean: flag,
      hasMissing: flag,
      sentinels: v.optional(v.array(saved.finite())),
      inlierRange: v.optional(v.strictTuple([v.number(), v.number()])),
      parts: v.optional(v.array(v.picklist(DATE_PART_NAMES))),
      ...createFormatFields(),
    };
  },
  listFeatures: ({ name, hasMissing = false, inlierRange, parts = [] }) => [
    { kind: "number", name, hasMissing, inlierRange },
    ...parts.map((part) => describeDatePart(name, part)),
  ],
  transform(table, column, spec, rows) {
    const { sentinels, parts = [] } = spec;
    const values = take(readValues(table, column, spec, rows), rows);
    let missingCount = 0;
    for (let i = 0; i < values.length; i++) {
      if (Number.isNaN(values[i])) missingCount++;
      else if (sentinels?.includes(values[i])) values[i] = Number.NaN;
    }
    return {
      values: [values, ...parts.map((part) => computeDatePart(part, values))],
      missingCount,
    };
  },
};
