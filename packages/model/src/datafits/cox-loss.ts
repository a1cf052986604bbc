import { range, TunekitError } from "@tunekit/linalg";
import { builtIn, readOptions } from "@tunekit/options";
import { type BuiltInDatafit, createTargetCheck, type DatafitRows } from "./datafit.js";
import { applyExp } from "./elementwise.js";

/** The rows by increasing time, divided into groups of equal time. */
interface TimeGroups {
  order: Int32Array;
  /** The offset of each group in `order`, followed by the row count. */
  starts: Int32Array;
}

/** A solver evaluates one array of targets many times, so each is sorted once. */
const timeGroupCache = new WeakMap<Float64Array, TimeGroups>();

function groupByTime(y: Float64Array): TimeGroups {
  const times = y.map(Math.abs);
  const order = range(y.length).sort((a, b) => times[a] - times[b]);
  const starts = range(y.length + 1).filter((k) => times[order[k]] !== times[order[k - 1]]);
  return { order, starts };
}

/**
 * Sums over the risk sets at some scores. A group's sums are divided by exp(the largest score in its
 * risk set), so that no range of scores overflows or underflows them.
 *
 * By Efron's rule, the k-th of m tied events has the denominator R − f·E, where f = k/m, R sums
 * weight·exp(score) over the risk set, and E over the tied events. Each has their mean weight w̄.
 */
class RiskSets {
  /** Minus the log partial likelihood. */
  readonly loss: number = 0;
  readonly groups: TimeGroups;
  /** For each group: the largest score in its risk set, and its hazard Σ w̄ / denominator. */
  readonly maxScores: Float64Array;
  readonly hazards: Float64Array;
  /** For each group: Σ w̄·f / denominator. */
  readonly tieHazards: Float64Array;
  /** For each group: Σ w̄·fᵖ / denominator², for p = 0, 1 and 2. */
  readonly #secondMoments: Float64Array;
  /** For each group: exp(the next group's largest score − its own). */
  readonly #decays: Float64Array;
  /** For each row: weight·exp(score − its group's largest score). */
  readonly #risks: Float64Array;
  readonly #y: Float64Array;

  constructor({ y, weights, scores }: Pick<DatafitRows, "y" | "weights" | "scores">) {
    this.#y = y;
    this.groups = timeGroupCache.getOrInsertComputed(y, groupByTime);
    const { order, starts } = this.groups;
    const groupCount = starts.length - 1;
    [this.maxScores, this.hazards, this.tieHazards, this.#decays, this.#secondMoments] = [
      1, 1, 1, 1, 3,
    ].map((size) => new Float64Array(size * groupCount));
    const risks = new Float64Array(y.length);
    for (let g = groupCount - 1, maxScore = -Infinity; g >= 0; g--) {
      const nextMaxScore = maxScore;
      for (let k = starts[g]; k < starts[g + 1]; k++)
        maxScore = Math.max(maxScore, scores[order[k]]);
      for (let k = starts[g]; k < starts[g + 1]; k++) risks[order[k]] = scores[order[k]] - maxScore;
      this.maxScores[g] = maxScore;
      this.#decays[g] = nextMaxScore === maxScore ? 1 : Math.exp(nextMaxScore - maxScore);
    }
    applyExp(risks);
    for (let i = 0; i < y.length; i++) risks[i] *= weights[i];
    this.#risks = risks;

    for (let g = groupCount - 1, riskSum = 0; g >= 0; g--) {
      let eventSum = 0;
      let eventWeight = 0;
      let eventCount = 0;
      riskSum *= this.#decays[g];
      for (let k = starts[g]; k < starts[g + 1]; k++) {
        const i = order[k];
        riskSum += risks[i];
        if (y[i] < 0) continue;
        eventSum += risks[i];
        eventWeight += weights[i];
        eventCount++;
        this.loss += weights[i] * (this.maxScores[g] - scores[i]);
      }
      const meanWeight = eventWeight / eventCount;
      for (let k = 0; k < eventCount; k++) {
        const fraction = k / eventCount;
        const denominator = riskSum - fraction * eventSum;
        const hazard = meanWeight / denominator;
        // Dividing by w̄ makes the loss non-negative, and changes nothing for equal weights.
        this.loss -= meanWeight * Math.log(hazard);
        this.hazards[g] += hazard;
        this.tieHazards[g] += fraction * hazard;
        this.#secondMoments[3 * g] += hazard / denominator;
        this.#secondMoments[3 * g + 1] += (fraction * hazard) / denominator;
        this.#secondMoments[3 * g + 2] += (fraction * fraction * hazard) / denominator;
      }
    }
  }

  /**
   * Writes each row's risk times the sum of `values` over the risk sets that contain it. An event
   * excludes its own group's entry of `tieValues`.
   */
  accumulate(values: Float64Array, tieValues: Float64Array, out: Float64Array): void {
    const { order, starts } = this.groups;
    const [y, risks] = [this.#y, this.#risks];
    for (let g = 0, total = 0; g < values.length; total *= this.#decays[g++]) {
      total += values[g];
      for (let k = starts[g]; k < starts[g + 1]; k++) {
        const i = order[k];
        out[i] = risks[i] * (y[i] > 0 ? total - tieValues[g] : total);
      }
    }
  }

  /** Returns the product with Σ w̄·ppᵀ over the events, where p holds each row's share of a denominator. */
  createCouplingProduct(): (vector: Float64Array, out: Float64Array) => void {
    const { order, starts } = this.groups;
    const [y, risks, moments] = [this.#y, this.#risks, this.#secondMoments];
    const [values, tieValues] = [this.hazards.slice(), this.hazards.slice()];
    return (vector, out) => {
      for (let g = values.length - 1, riskSum = 0; g >= 0; g--) {
        let eventSum = 0;
        riskSum *= this.#decays[g];
        for (let k = starts[g]; k < starts[g + 1]; k++) {
          const i = order[k];
          riskSum += risks[i] * vector[i];
          if (y[i] > 0) eventSum += risks[i] * vector[i];
        }
        values[g] = moments[3 * g] * riskSum - moments[3 * g + 1] * eventSum;
        tieValues[g] = moments[3 * g + 1] * riskSum - moments[3 * g + 2] * eventSum;
      }
      this.accumulate(values, tieValues, out);
    };
  }
}

/** The cumulative hazard of a row whose score is 0, at each event time. Its logarithm cannot overflow. */
export interface BaselineHazard {
  times: Float64Array;
  logCumulativeHazards: Float64Array;
}

/** Estimates the baseline hazard from signed times and fitted scores, with Efron's rule for ties. */
export function computeBaselineHazard(
  rows: Pick<DatafitRows, "y" | "weights" | "scores">,
): BaselineHazard {
  const { groups, hazards, maxScores } = new RiskSets(rows);
  const eventGroups = range(hazards.length).filter((g) => hazards[g] > 0);
  let logTotal = -Infinity;
  return {
    // `toSignedTimes` replaces a time of 0 by the smallest number.
    times: Float64Array.from(eventGroups, (g) =>
      Math.abs(rows.y[groups.order[groups.starts[g]]]),
    ).map((time) => (time > Number.MIN_VALUE ? time : 0)),
    logCumulativeHazards: Float64Array.from(eventGroups, (g) => {
      const logHazard = Math.log(hazards[g]) - maxScores[g];
      logTotal =
        Math.max(logTotal, logHazard) + Math.log1p(Math.exp(-Math.abs(logTotal - logHazard)));
      return logTotal;
    }),
  };
}

const checkTimes = /* @__PURE__ */ createTargetCheck(
  "a positive time for an event, or a negative one for a censored row",
  (y) => y !== 0,
);

const METHODS: BuiltInDatafit = {
  ignoresIntercept: true,
  checkTargets(y, where) {
    checkTimes(y, where);
    if (y.some((time) => time > 0)) return;
    const message = `${where} has no events: every row is censored, so there is no risk to estimate.`;
    throw new TunekitError("invalid_input", message);
  },
  evaluate(rows) {
    const { y, weights, slopes, curvatures } = rows;
    const riskSets = new RiskSets(rows);
    riskSets.accumulate(riskSets.hazards, riskSets.tieHazards, curvatures);
    for (let i = 0; i < y.length; i++) {
      curvatures[i] /= weights[i];
      slopes[i] = curvatures[i] - Number(y[i] > 0);
    }
    return Math.max(0, riskSets.loss);
  },
  createCouplingProduct: (rows) => new RiskSets(rows).createCouplingProduct(),
  initialScore: () => Float64Array.of(0),
  inverseLink() {},
};

/**
 * Minus Cox's log partial likelihood per row, with Efron's rule for ties. A target is the time of an
 * event, or minus the time of censoring. The score is the log of the relative hazard.
 */
export function coxLoss(options?: object): BuiltInDatafit {
  return builtIn("cox", readOptions<object>("coxLoss", options, {}), { ...METHODS });
}
