// Right-censored times. A signed time is the time of an event, or minus the time of censoring.
import {
  checkList,
  formatValue,
  range,
  TunekitError,
  toVector,
  type VectorInput,
} from "@tunekit/linalg";

/** One per row: true or 1 if the event was observed, and false or 0 if the row is censored. */
export type EventsInput = ArrayLike<boolean | number>;

/**
 * Validates times and events, and returns signed times. Without `events`, no row is censored. A time
 * of 0 becomes the smallest positive number, which has a sign.
 */
export function toSignedTimes(
  caller: string,
  times: VectorInput,
  events?: EventsInput,
): Float64Array {
  const values = toVector(`${caller}: y`, times);
  if (events !== undefined) checkList(`${caller}: events`, events, values.length);
  return values.map((time, row) => {
    const event = events ? events[row] : true;
    if (time < 0) {
      const message = `${caller}: y[${row}] is ${time}; expected a time of at least 0.`;
      throw new TunekitError("invalid_input", message);
    }
    if (typeof event !== "boolean" && event !== 0 && event !== 1) {
      const message = `${caller}: events[${row}] is ${formatValue(event)}; expected true or 1 for an event, and false or 0 for a censored row.`;
      throw new TunekitError("invalid_input", message);
    }
    return (event ? 1 : -1) * (time || Number.MIN_VALUE);
  });
}

/** Adds each row's weighted count of pairs, and of concordant pairs, with the rows before it in `order`. */
function countPairs(
  order: Int32Array,
  { signedTimes, risks, weights }: Record<"signedTimes" | "risks" | "weights", Float64Array>,
  isAscending: boolean,
  out: Record<"pairs" | "concordant", Float64Array>,
): void {
  const ranks = new Map(Array.from(risks.toSorted(), (risk, index) => [risk, index + 1]));
  // A Fenwick tree sums the weights of the earlier rows by rank of risk.
  const tree = new Float64Array(risks.length + 1);
  function sumUpTo(rank: number): number {
    let sum = 0;
    for (let node = rank; node > 0; node -= node & -node) sum += tree[node];
    return sum;
  }
  let [next, total] = [0, 0];
  for (const row of order) {
    // The row of a pair that fails first must have an event.
    for (; signedTimes[order[next]] !== signedTimes[row]; next++) {
      const other = order[next];
      if (isAscending && signedTimes[other] < 0) continue;
      total += weights[other];
      for (let node = ranks.get(risks[other]) as number; node < tree.length; node += node & -node)
        tree[node] += weights[other];
    }
    if (!isAscending && signedTimes[row] < 0) continue;
    const rank = ranks.get(risks[row]) as number;
    const lowerWeight = (sumUpTo(rank - 1) + sumUpTo(rank)) / 2;
    out.pairs[row] += weights[row] * total;
    out.concordant[row] += weights[row] * (isAscending ? total - lowerWeight : lowerWeight);
  }
}

/**
 * Harrell's concordance: among the pairs of rows in which one is known to fail first, the fraction
 * in which that row has the higher risk. Equal risks count a half, and without any pair it is 0.5.
 * `influences` are each row's first-order contribution to its sampling error.
 */
export function computeConcordance(
  signedTimes: Float64Array,
  risks: Float64Array,
  weights: Float64Array = risks.map(() => 1),
): { value: number; influences: Float64Array } {
  const times = signedTimes.map(Math.abs);
  // Censoring is later than an event at the same time.
  const order = range(times.length).sort(
    (a, b) => times[a] - times[b] || signedTimes[b] - signedTimes[a],
  );
  const [pairs, concordant] = [times.map(() => 0), times.map(() => 0)];
  const rows = { signedTimes, risks, weights };
  countPairs(order, rows, true, { pairs, concordant });
  countPairs(order.reverse(), rows, false, { pairs, concordant });
  const total = pairs.reduce((a, b) => a + b);
  if (total === 0) return { value: 0.5, influences: pairs };
  const value = concordant.reduce((a, b) => a + b) / total;
  return {
    value,
    influences: pairs.map((count, i) => (2 * (concordant[i] - value * count)) / total),
  };
}

/** Harrell's concordance of `risks` with `times`: 1 if a higher risk always fails first, 0.5 by chance. */
export function concordance(times: VectorInput, risks: VectorInput, events?: EventsInput): number {
  const signedTimes = toSignedTimes("concordance", times, events);
  return computeConcordance(signedTimes, toVector("concordance: risks", risks, signedTimes.length))
    .value;
}
