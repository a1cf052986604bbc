import { type Rules, readOptions, rule } from "@tunekit/options";

/** The options of every chart. */
export interface ChartOptions {
  /** A line of text above the chart. */
  title?: string;
  /** In pixels; default 480. The chart shrinks to fit a narrower container. */
  width?: number;
  /** In pixels. By default it follows from the width, or from the number of bars. */
  height?: number;
}

/** The options of a chart whose values can be renamed. */
export interface LabeledOptions extends ChartOptions {
  /** What the values measure, such as "RMSE". */
  label?: string;
}

/** {@link ChartOptions} with their default filled in. */
export type Canvas = ChartOptions & { width: number };

/** Validates the options common to all charts, and those in `chartRules`. */
export function readChartOptions<ChartSettings>(
  caller: string,
  given: unknown,
  chartRules: Rules<ChartSettings>,
): Canvas & ChartSettings {
  const shared: Rules<Canvas> = {
    title: rule.optional(rule.string()),
    width: rule.optional(rule.number({ min: 240, max: 10_000 }), 480),
    height: rule.optional(rule.number({ min: 160, max: 10_000 })),
  };
  return readOptions(caller, given, { ...shared, ...chartRules } as Rules<Canvas & ChartSettings>);
}

/** The rule for a `label` option. */
export function createLabelRule(fallback: string): { label: rule.Rule<string> } {
  return { label: rule.optional(rule.string(), fallback) };
}
