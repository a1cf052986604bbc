import { formatValue, TunekitError } from "@tunekit/linalg";
import { parsePlainNumber } from "../cells/plain-number.js";
import { type DataLocation, formatLocation, throwInputError } from "../errors.js";
import { checkLimit, LIMITS } from "../limits.js";
import type { TableContents } from "../table.js";
import { ColumnBuilder } from "./column-builder.js";
import { countOccurrences, findLineEnd } from "./text.js";

const SPACE = 32;
const HASH = 35;
const COLON = 58;
const QUERY_PREFIX = "qid:";

const MULTI_LABEL_MESSAGE = "Multi-label files are not supported";
const WEIGHT_MESSAGE = "Lines that start with label:weight are not supported.";
const NO_LABEL_NOTE =
  "No line has a label. The first pair of each is read as index:value, not as label:weight.";

function throwInvalidPair(location: DataLocation, pair: string, isFirstField: boolean): never {
  const index = parsePlainNumber(pair, 0, Math.max(0, pair.lastIndexOf(":")));
  if (index > LIMITS.index) {
    const limit = LIMITS.index.toLocaleString("en");
    const message = `${formatLocation(location)}: the index ${index} is past the limit of ${limit}.`;
    throw new TunekitError("too_large", message);
  }
  const message = `expected index:value, a whole number and a finite number, but found ${formatValue(pair)}.`;
  throwInputError(location, isFirstField ? `${message} ${WEIGHT_MESSAGE}` : message);
}

/** Validates a row whose indices are not increasing. */
function checkUnorderedIndices(
  location: DataLocation,
  indices: Int32Array,
  hasLabel: boolean,
): void {
  const duplicate = indices.toSorted().find((index, k, sorted) => index === sorted[k + 1]);
  if (duplicate === undefined) return;
  const hint = hasLabel ? "" : ` ${WEIGHT_MESSAGE}`;
  throwInputError(location, `the index ${duplicate} occurs twice.${hint}`);
}

/** Reads lines of `label index:value index:value … # comment`. All labels may be absent. */
export function readLibsvm(name: string, text: string): TableContents {
  const rowCapacity = countOccurrences(text, "\n") + 1;
  checkLimit(name, "rows", rowCapacity - 1);
  const valueCapacity = countOccurrences(text, ":");
  checkLimit(name, "cells", valueCapacity);

  const labels = new ColumnBuilder(rowCapacity);
  let queries: ColumnBuilder | undefined;
  const lineNumbers = new Int32Array(rowCapacity);
  const rowStarts = new Int32Array(rowCapacity + 1);
  const indices = new Int32Array(valueCapacity);
  const values = new Float64Array(valueCapacity);
  let rowCount = 0;
  let fileHasLabels: boolean | undefined;

  function readLine(lineStart: number, lineEnd: number, line: number): void {
    const getLocation = (): DataLocation => ({ name, line });
    const rowStart = rowStarts[rowCount];
    let valueCount = rowStart;
    let label: string | undefined;
    let isIncreasing = true;
    let isFirstField = true;
    let end = lineStart;
    while (end < lineEnd && text.charCodeAt(end) !== HASH) {
      const start = end;
      let colon = -1;
      for (; end < lineEnd; end++) {
        const code = text.charCodeAt(end);
        if (code === COLON) colon = end;
        else if (code <= SPACE || code === HASH) break;
      }
      if (end === start) {
        end++;
        continue;
      }
      const index = colon < 0 ? NaN : parsePlainNumber(text, start, colon);
      const value = colon < 0 ? NaN : parsePlainNumber(text, colon + 1, end);
      if (index >>> 0 === index && index <= LIMITS.index && !Number.isNaN(value)) {
        if (valueCount > rowStart && index <= indices[valueCount - 1]) isIncreasing = false;
        indices[valueCount] = index;
        values[valueCount++] = value;
      } else if (isFirstField && colon < 0) label = text.slice(start, end);
      else if (text.startsWith(QUERY_PREFIX, start)) {
        queries ??= new ColumnBuilder(rowCapacity);
        queries.setText(rowCount, text.slice(start + QUERY_PREFIX.length, end));
      } else throwInvalidPair(getLocation(), text.slice(start, end), isFirstField);
      isFirstField = false;
    }
    if (isFirstField) return;
    const hasLabel = label !== undefined;
    if (!isIncreasing)
      checkUnorderedIndices(getLocation(), indices.subarray(rowStart, valueCount), hasLabel);
    if (label?.includes(",")) {
      const reason = `${MULTI_LABEL_MESSAGE}: a row can have only one label.`;
      throwInputError(getLocation(), `the label ${formatValue(label)} has a comma. ${reason}`);
    }
    fileHasLabels ??= hasLabel;
    if (hasLabel !== fileHasLabels) {
      const reason = `${MULTI_LABEL_MESSAGE}. ${WEIGHT_MESSAGE}`;
      throwInputError(getLocation(), `expected a label on every line or on none. ${reason}`);
    }
    labels.setText(rowCount, label ?? "");
    lineNumbers[rowCount++] = line;
    rowStarts[rowCount] = valueCount;
  }

  for (let start = 0, line = 1; start < text.length; line++) {
    const end = findLineEnd(text, start);
    readLine(start, end, line);
    start = end + 1;
  }
  return {
    columns: [
      labels.build("label", rowCount),
      ...(queries ? [queries.build("qid", rowCount)] : []),
    ],
    lineNumbers: lineNumbers.subarray(0, rowCount),
    sparseRows: {
      rowStarts: rowStarts.subarray(0, rowCount + 1),
      indices: indices.subarray(0, rowStarts[rowCount]),
      values: values.subarray(0, rowStarts[rowCount]),
    },
    notes: fileHasLabels ? [] : [NO_LABEL_NOTE],
  };
}
