import { parseDuration } from "../cells/duration.js";
import { type Column, scatterTextValues } from "../column.js";
import type { Table } from "../table.js";
import type { Conversion, ValueFormat } from "./conversion.js";

const TWO_FIELDS = /^-?[0-5]?\d:\d\d$/;
const THREE_FIELDS = /:\d\d:/;
/** An ISO 8601 time of day, whose seconds are optional. */
const TIME_OF_DAY = /^([01]\d|2[0-3]):/;

/** Converts a column of durations or times of day to seconds. */
export function convertToDurations(_: Table, column: Column, training?: ValueFormat): Conversion {
  const { texts } = column;
  const values = scatterTextValues(column, texts.map(parseDuration));
  const hasSeconds = training?.hasSeconds || texts.some((text) => THREE_FIELDS.test(text));
  const conversion = { values, format: { hasSeconds } };
  // Race results and play times omit zero hours: beside 1:02:10, 59:30 is minutes and seconds.
  const textIndex = hasSeconds ? texts.findIndex((text) => TWO_FIELDS.test(text)) : -1;
  if (textIndex < 0 || texts.every((text) => TIME_OF_DAY.test(text))) return conversion;
  const message = "may be hours and minutes, or minutes and seconds. Write it as h:mm:ss.";
  return { ...conversion, ambiguity: { textIndex, message } };
}
