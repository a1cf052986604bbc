// The calendar features of a date, which is given in days since 1970 UTC.
import type { Feature } from "@tunekit/model";
import { MS_PER_DAY } from "../cells/date.js";

interface DatePart extends Pick<Feature, "period" | "labels"> {
  /** The days after which its values repeat or, for the year, change. */
  cycleDays: number;
  /** Values start at 0. */
  getValue(date: Date): number;
}

const DATE_PARTS = {
  year: { cycleDays: 365, getValue: (date) => date.getUTCFullYear() },
  month: {
    cycleDays: 365,
    period: 12,
    labels: ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
    getValue: (date) => date.getUTCMonth(),
  },
  day: { cycleDays: 28, period: 31, getValue: (date) => date.getUTCDate() - 1 },
  weekday: {
    cycleDays: 7,
    period: 7,
    labels: ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
    getValue: (date) => (date.getUTCDay() + 6) % 7,
  },
  "day of year": {
    cycleDays: 365,
    period: 366,
    // Every year is counted as a leap year, so that a holiday always has the same value.
    getValue: (date) =>
      (Date.UTC(2000, date.getUTCMonth(), date.getUTCDate()) - Date.UTC(2000)) / MS_PER_DAY,
  },
  hour: {
    cycleDays: 1,
    period: 24,
    getValue: (date) => date.getUTCHours() + date.getUTCMinutes() / 60,
  },
} satisfies Record<string, DatePart>;

export type DatePartName = keyof typeof DATE_PARTS;

export const DATE_PART_NAMES = /* @__PURE__ */ Object.keys(DATE_PARTS) as DatePartName[];

/** Over less of its cycle than this, a part is confounded with the trend, and extrapolates badly. */
const MIN_CYCLE_FRACTION = 0.75;

/** Computes one part of each date. A missing date gives NaN. */
export function computeDatePart(name: DatePartName, days: Float64Array): Float64Array {
  const date = new Date(0);
  return days.map((value) => {
    date.setTime(Math.round(value * MS_PER_DAY));
    return DATE_PARTS[name].getValue(date);
  });
}

/** Returns the feature for one part of the dates in the column `columnName`. */
export function describeDatePart(columnName: string, name: DatePartName): Feature {
  const { period, labels }: DatePart = DATE_PARTS[name];
  // The indicator of the date itself serves all its parts.
  return {
    kind: period ? "periodic" : "number",
    name: `${columnName} ${name}`,
    period,
    labels,
    hasMissing: false,
  };
}

/** Selects the parts that vary among `days`, distinct and sorted, and whose cycles they resolve. */
export function selectDateParts(days: Float64Array): DatePartName[] {
  const span = days[days.length - 1] - days[0];
  const minGap = days.reduce((gap, value, i) => Math.min(gap, value - days[i - 1] || gap), span);
  return DATE_PART_NAMES.filter((name) => {
    const { cycleDays } = DATE_PARTS[name];
    if (span < MIN_CYCLE_FRACTION * cycleDays || minGap >= cycleDays) return false;
    return computeDatePart(name, days).some((value, _, values) => value !== values[0]);
  });
}
