// What a fitted Cox model computes beyond its risk scores. It imports no solver.
import { type MatrixInput, toVector, type VectorInput } from "@tunekit/linalg";
import {
  type BaselineHazard,
  type Capabilities,
  computeConcordance,
  type EventsInput,
  ModuleRegressor,
  type PredictOptions,
  toSignedTimes,
} from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import * as v from "valibot";
import type { LinearState } from "./linear-state.js";
import { createRegressionModule } from "./modules.js";

/** The `events` option of the methods of a Cox model. */
export interface EventsOption {
  /** False or 0 for a censored row. Default: every row ends in an event. */
  events?: EventsInput;
}

/** Survival curves: `probabilities[i][k]` is the chance that row i has no event up to `times[k]`. */
export interface SurvivalCurves {
  times: Float64Array;
  probabilities: number[][];
}

interface CoxModel {
  type: string;
  options: { signedTimes?: boolean };
  predict(X: MatrixInput): Float64Array;
}

/** Returns the signed times of the arguments of `method`. */
export function readTimes(
  { type, options }: CoxModel,
  method: string,
  times: VectorInput,
  events?: EventsInput,
): Float64Array {
  const caller = `${type}.${method}`;
  if (!options.signedTimes) return toSignedTimes(caller, times, events);
  if (events !== undefined)
    rule.throwInvalidOption(`${caller}: events`, "left out with signedTimes", events);
  return toVector(`${caller}: y`, times);
}

/** The concordance of a model's risk scores. */
export function scoreRisks(
  model: CoxModel,
  X: MatrixInput,
  times: VectorInput,
  options?: EventsOption,
): number {
  const caller = `${model.type}.score`;
  const { events } = readOptions<EventsOption>(caller, options, { events: rule.unchecked() });
  const risks = model.predict(X);
  const y = readTimes(model, "score", toVector(`${caller}: y`, times, risks.length), events);
  return computeConcordance(y, risks).value;
}

/** S(t) = exp(−H₀(t)·exp(risk)), where H₀ is a step function. The default times are those of its steps. */
export function computeSurvivalCurves(
  risks: Float64Array,
  { baselineHazard }: LinearState,
  given?: VectorInput,
): SurvivalCurves {
  const baseline = baselineHazard as BaselineHazard;
  const times = toVector("CoxRegression.predictSurvival: times", given ?? baseline.times);
  const logHazards = Array.from(times, (time) => {
    let [low, high] = [0, baseline.times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (baseline.times[middle] <= time) low = middle + 1;
      else high = middle;
    }
    return baseline.logCumulativeHazards[low - 1] ?? -Infinity;
  });
  const probabilities = Array.from(risks, (risk) =>
    logHazards.map((logHazard) => Math.exp(-Math.exp(logHazard + risk))),
  );
  return { times, probabilities };
}

/** Creates the module of `CoxRegression`. */
export function createCoxModule(): ReturnType<typeof createRegressionModule> {
  const module = createRegressionModule("CoxRegression");
  abstract class CoxPredictor extends ModuleRegressor<CoxModel["options"], LinearState> {
    protected override getCapabilities(): Partial<Capabilities> {
      return { predictsRisk: true };
    }

    predictSurvival(X: MatrixInput, times?: VectorInput): SurvivalCurves {
      return computeSurvivalCurves(this.predict(X), this.state, times);
    }

    override score(
      X: MatrixInput,
      y: VectorInput,
      options?: PredictOptions & EventsOption,
    ): number {
      return scoreRisks(this, X, y, options);
    }
  }
  return {
    ...module,
    predictorBase: CoxPredictor,
    createStateSchema: (model) =>
      v.pipe(
        module.createStateSchema(model),
        v.check(
          ({ baselineHazard: baseline }) =>
            !!baseline && baseline.times.length === baseline.logCumulativeHazards.length,
          "Expected a baselineHazard with one value per time",
        ),
      ),
  };
}
