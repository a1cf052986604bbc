// Mid tones, each with a contrast of at least 3 to 1 against both white and near-black.
export const BLUE = "#3b7ddd";
export const ORANGE = "#e06a1b";
export const GRAY = "#848c99";

const SERIES = [BLUE, ORANGE, "#1f9d74", "#b05fd0", "#a88a12", "#dd4f7f"];

/** The number of distinct series colors. */
export const SERIES_COUNT = SERIES.length;

/** The color of the series at `index`; gray beyond the palette. */
export function getSeriesColor(index: number): string {
  return SERIES[index] ?? GRAY;
}
