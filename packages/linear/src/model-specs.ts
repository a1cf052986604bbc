// The objective and the hyperparameter selection of each linear model.
import { type CriterionResult, search } from "@tunekit/criteria";
import { norm } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import {
  type Alpha,
  createLassoProblem,
  type Datafit,
  elasticNet,
  GroupRidge,
  logisticLoss,
  multinomialLoss,
  type Penalty,
  Problem,
} from "@tunekit/solvers";
import { tuneGroupAlphas } from "./group-alphas.js";
import type { Params } from "./linear-state.js";
import type { Candidate, ModelSpec, Trainer } from "./trainer.js";

/** The L1 ratios that are compared when alpha is given and rho is not. They are denser near the Lasso. */
const RHOS = [1, 0.95, 0.9, 0.7, 0.5, 0.3, 0.1, 0];
/** The exponents that the adaptive Lasso compares: those of Zou (2006), and 0 for the plain Lasso. */
export const GAMMAS = [0, 0.5, 1, 2];
/** The solver's tolerance when candidates are compared. */
const COMPARISON_TOL = 1e-8;
/** Criterion values within this relative difference are tied, and the earlier candidate is selected. */
const TIE_TOLERANCE = 1e-9;

/** A search for more alphas overfits its folds. */
const MAX_ALPHAS_WITHOUT_OUTER_FOLDS = 2;

function findBestCandidate(candidates: readonly Candidate[]): Candidate {
  const getValue = ({ outcome }: Candidate): number => outcome?.value as number;
  return candidates.reduce((best, next) =>
    getValue(next) < getValue(best) - TIE_TOLERANCE * Math.abs(getValue(best)) ? next : best,
  );
}

/** Evaluates the criterion at each candidate, and returns the best. */
async function compareCandidates(
  trainer: Trainer,
  candidates: readonly Candidate[],
): Promise<Candidate> {
  const { threads, signal } = trainer.context;
  const options = { tol: COMPARISON_TOL, threads, signal };
  const evaluated: Candidate[] = [];
  for (const candidate of candidates) {
    const { problem, alpha, params } = candidate;
    const { criterion } = trainer;
    const result: Partial<CriterionResult> & { value: number } = criterion.valueAndHypergrad
      ? await criterion.valueAndHypergrad(problem, alpha, options)
      : { value: await criterion.value(problem, alpha, options) };
    const {
      value,
      hypergrad = 0,
      standardError,
      innerDualGap: dualGap = 0,
      status = "converged",
    } = result;
    const gradNorm =
      typeof hypergrad === "number"
        ? Math.abs(params.alpha * hypergrad)
        : norm(hypergrad.map((slope, i) => slope * (alpha as Float64Array)[i]));
    trainer.recordTrial(params, { value, standardError, gradNorm, dualGap });
    evaluated.push({
      ...candidate,
      outcome: { value, status: status === "converged" ? status : "inexact" },
    });
  }
  return findBestCandidate(evaluated);
}

/** Least squares with the L1 penalty. */
export function createLassoSpec(): ModelSpec {
  return {
    createProblem: createLassoProblem,
    selectCandidate: (trainer) => trainer.resolveAlpha(trainer.problem),
  };
}

/** Least squares with a penalty of one alpha. `fixedParams` are reported with that alpha. */
export function createAlphaSpec(penalty: Penalty, fixedParams?: Params): ModelSpec {
  return {
    createProblem: Problem.fromValidatedMatrix,
    penalty,
    selectCandidate: (trainer) => trainer.resolveAlpha(trainer.problem, fixedParams),
  };
}

function toElasticNetParams(pair: Alpha): Params {
  const [l1Strength, l2Strength] = pair as Float64Array;
  const alpha = l1Strength + l2Strength;
  return { alpha, rho: l1Strength / alpha };
}

/** The elastic net. Without `rho`, l1 and l2 are searched separately, which is independent of y's units. */
export function createElasticNetSpec(rho: number | undefined): ModelSpec {
  if (rho !== undefined)
    return { ...createAlphaSpec(elasticNet({ rho }), { rho }), groupDualForm: GroupRidge };
  return {
    createProblem: Problem.fromValidatedMatrix,
    penalty: elasticNet(),
    selectCandidate(trainer) {
      const { problem } = trainer;
      const { alpha: given } = trainer.settings;
      if (given === undefined) return trainer.searchAlpha(problem, toElasticNetParams, { search });
      const alpha = rule.number()(given, `${trainer.context.caller}: alpha, without rho,`);
      const candidates = RHOS.map((rho) => ({
        problem,
        alpha: Float64Array.of(alpha * rho, alpha * (1 - rho)),
        params: { alpha, rho },
      }));
      return compareCandidates(trainer, candidates);
    },
  };
}

/** The elastic net on any datafit. `fixedParams` are the datafit's own, which are reported with alpha. */
export function createDatafitSpec(datafit: Datafit, rho: number, fixedParams?: Params): ModelSpec {
  return { ...createAlphaSpec(elasticNet({ rho }), { rho, ...fixedParams }), datafit };
}

/** Any penalty, with a scalar or a vector alpha. */
export function createPenaltySpec(penalty: Penalty): ModelSpec {
  return {
    createProblem: Problem.fromValidatedMatrix,
    penalty,
    groupDualForm: GroupRidge,
    async selectCandidate(trainer) {
      const { problem } = trainer;
      const { alphaLength = 1 } = problem;
      if (alphaLength <= MAX_ALPHAS_WITHOUT_OUTER_FOLDS || trainer.settings.alpha !== undefined)
        return trainer.resolveAlpha(problem, {}, search);
      const sizes = new Int32Array(alphaLength).fill(1);
      return tuneGroupAlphas(trainer, { problem, sizes }, await trainer.resolveAlpha(problem));
    },
  };
}

/**
 * Applies `spec` to classes. The default `datafit` is the log loss: binomial for two classes, and
 * multinomial for more. A datafit with one output gets the targets −1 and +1.
 */
export function createClassifierSpec(
  spec: ModelSpec,
  classCount: number,
  datafit: Datafit = classCount > 2 ? multinomialLoss({ classes: classCount }) : logisticLoss(),
): ModelSpec {
  return classCount > 2
    ? { ...spec, datafit }
    : { ...spec, datafit, encodeTargets: (y) => y.map((code) => 2 * code - 1) };
}

/** The adaptive Lasso: a pilot Lasso, then a Lasso that penalizes its small coefficients more. */
export function createAdaptiveSpec(options: { gamma?: number; pilotAlpha?: number }): ModelSpec {
  return {
    createProblem: createLassoProblem,
    async selectCandidate(trainer) {
      const { problem } = trainer;
      const { alpha, select } = trainer.settings;
      const toPilotParams = (value: Alpha): Params => ({ alpha: value as number, gamma: 0 });
      const pilot =
        options.pilotAlpha === undefined
          ? await trainer.searchAlpha(problem, toPilotParams, { select: "best" })
          : undefined;
      const pilotAlpha = options.pilotAlpha ?? (pilot?.alpha as number);
      const reweight = (gamma: number): Problem =>
        problem.with({ adaptive: { alpha: pilotAlpha, gamma } });
      const resolveAlpha = (gamma: number): Promise<Candidate> =>
        trainer.resolveAlpha(reweight(gamma), { gamma, pilotAlpha });
      if (options.gamma !== undefined) return resolveAlpha(options.gamma);

      const candidates: Candidate[] = [];
      for (const gamma of GAMMAS) {
        // At gamma 0 the search would repeat the pilot's.
        const isPilot = gamma === 0 && pilot && alpha === undefined && select === "best";
        candidates.push(
          isPilot
            ? { ...pilot, params: { ...pilot.params, pilotAlpha } }
            : await resolveAlpha(gamma),
        );
      }
      return alpha === undefined
        ? findBestCandidate(candidates)
        : compareCandidates(trainer, candidates);
    },
  };
}
