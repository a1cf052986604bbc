import { formatNumber } from "../text.js";

/** A continuous axis. */
export interface Axis {
  label: string;
  type: "linear" | "log";
  domain: [number, number];
  /** Formats a tick; by default, as a number. */
  format?: (tick: number) => string;
}

/** The minimum and maximum of the finite values; [0, 1] if there are none. */
export function computeExtent(values: Iterable<number>): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 1];
}

/** A linear axis over the values, with a `margin` of their span at each end. */
export function createLinearAxis(label: string, values: Iterable<number>, margin = 0.05): Axis {
  const [low, high] = computeExtent(values);
  const isFlat = high - low <= 1e-10 * Math.abs(high);
  const pad = isFlat ? Math.abs(high) / 10 || 1 : margin * (high - low);
  return { label, type: "linear", domain: [low - pad, high + pad] };
}

/** A logarithmic axis over the values, or a linear one if they are not all positive. */
export function createLogAxis(label: string, values: Iterable<number>, margin = 0.04): Axis {
  const [low, high] = computeExtent(values);
  if (low <= 0) return createLinearAxis(label, [low, high], margin);
  const pad = high > low * (1 + 1e-9) ? Math.exp(margin * (Math.log(high) - Math.log(low))) : 2;
  return { label, type: "log", domain: [low / pad, high * pad] };
}

/**
 * `count` values spaced evenly over the range of `values`, on a log scale if they are positive.
 * The outermost lie `inset` steps inside the range.
 */
export function createLogSpace(values: number[], count: number, inset = 0): number[] {
  const { type, domain } = createLogAxis("", values, 0);
  const [low, high] = type === "log" ? domain.map(Math.log) : domain;
  return Array.from({ length: count }, (_, i) => {
    const value = low + ((i + inset) / (count - 1 + 2 * inset)) * (high - low);
    return type === "log" ? Math.exp(value) : value;
  });
}

/** About `count` ticks at multiples of 1, 2 or 5 times a power of ten. */
function computeLinearTicks([low, high]: Axis["domain"], count: number, minStep = 0): number[] {
  const rawStep = (high - low) / count;
  const unit = 10 ** Math.floor(Math.log10(rawStep));
  const step = Math.max(minStep, unit * ([1, 2, 5].find((k) => k * unit >= rawStep) ?? 10));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** The tick values of an axis. `minStep` is the smallest spacing on a linear axis. */
export function computeTicks({ type, domain }: Axis, count: number, minStep?: number): number[] {
  const [low, high] = domain;
  if (type === "linear" || high < 8 * low) return computeLinearTicks(domain, count, minStep);
  const powers = computeLinearTicks([Math.log10(low), Math.log10(high)], count, 1);
  if (powers.length >= 3 || high > 1000 * low) return powers.map((power) => 10 ** power);
  const first = 10 ** Math.floor(Math.log10(low));
  return [1, 10, 100, 1000]
    .flatMap((decade) => (high > 30 * low ? [1, 3] : [1, 2, 5]).map((k) => k * decade * first))
    .filter((tick) => tick >= low && tick <= high);
}

/** Formats a tick to 13 significant digits, which omits rounding error. */
export function formatTick(tick: number): string {
  return formatNumber(tick, 13);
}
