import { formatValue, Random, TunekitError } from "@tunekit/linalg";
import { createDocument, openDocument, type SavedModel } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import {
  createParamsRule,
  type Params,
  readSearchSpace,
  type SearchSpace,
} from "./search-space.js";
import { suggestPoint } from "./suggest-point.js";
import { UnitCube } from "./unit-cube.js";

/** The options of a {@link Study}. */
export interface StudyOptions<Space extends SearchSpace = SearchSpace> {
  searchSpace: Space;
  /** Default 0. */
  seed?: number;
}

/** One evaluation of the objective. It is JSON data, so it can be sent to a job queue. */
export interface StudyTrial<Space extends SearchSpace = SearchSpace> {
  /** Its index in the study's `trials`. */
  id: number;
  params: Params<Space>;
  status: "pending" | "complete" | "failed";
  /** Present if the trial is complete. */
  score?: number;
  /** The reason, if the trial failed. */
  error?: string;
}

const SAVED_TYPE = "Study";

function describeOutcome(outcome: unknown): Pick<StudyTrial, "status" | "score" | "error"> {
  if (Number.isFinite(outcome)) return { status: "complete", score: (outcome as number) + 0 };
  const error = Error.isError(outcome) ? outcome.message : `The score is ${formatValue(outcome)}.`;
  return { status: "failed", error };
}

/**
 * A Bayesian search for the parameters with the lowest score, whose trials the caller runs. Each
 * suggestion depends only on the seed and on the trials so far, so a saved study resumes exactly.
 */
export class Study<const Space extends SearchSpace = SearchSpace> {
  readonly #options: Required<StudyOptions>;
  readonly #cube: UnitCube;
  #trials: StudyTrial[] = [];

  constructor(options: StudyOptions<Space>) {
    const rules = { searchSpace: readSearchSpace, seed: rule.seed() };
    this.#options = readOptions(SAVED_TYPE, options, rules);
    this.#cube = new UnitCube(this.#options.searchSpace);
  }

  /** Loads the result of `toJSON`, as an object or as text. Pending trials stay pending. */
  static fromJSON<Space extends SearchSpace = SearchSpace>(json: unknown): Study<Space> {
    const { type, options, trials } = Object(openDocument(json).model);
    if (type !== SAVED_TYPE) {
      throw new TunekitError(
        "invalid_model",
        `The saved document holds ${formatValue(type)}, not a Study.`,
      );
    }
    const study = new Study<Space>({
      ...options,
      searchSpace: Object.fromEntries(options.searchSpace),
    });
    const readParams = createParamsRule(study.#options.searchSpace);
    study.#trials = (trials as StudyTrial[]).map(({ params, status, score, error }, id) => ({
      id,
      params: readParams(params, `Study.fromJSON: trials[${id}].params`),
      ...(status === "pending" ? { status } : describeOutcome(score ?? new Error(error))),
    }));
    return study;
  }

  /** Every trial, in the order of suggestion. */
  get trials(): StudyTrial<Space>[] {
    return structuredClone(this.#trials) as StudyTrial<Space>[];
  }

  /** The first complete trial with the lowest score, if any trial is complete. */
  get bestTrial(): (StudyTrial<Space> & { score: number }) | undefined {
    const complete = this.trials.filter((trial) => trial.status === "complete");
    return (complete as (StudyTrial<Space> & { score: number })[]).sort(
      (a, b) => a.score - b.score,
    )[0];
  }

  /** Whether a search space with no floats has been tried in full. Further suggestions are repeats. */
  get isExhausted(): boolean {
    return this.#trials.length >= this.#cube.pointCount;
  }

  /** Adds a pending trial, whose parameters differ from those of every earlier one. */
  suggestTrial(): StudyTrial<Space> {
    const [cube, id] = [this.#cube, this.#trials.length];
    const samples = this.#trials.map(({ params, status, score = Infinity }) => ({
      point: cube.toPoint(params),
      score: status === "pending" ? undefined : score,
    }));
    const random = new Random(new Random(this.#options.seed).drawSeed() + id * 2 ** 31);
    const params = cube.toParams(suggestPoint(cube, samples, random));
    this.#trials.push({ id, params, status: "pending" });
    return structuredClone(this.#trials[id]) as StudyTrial<Space>;
  }

  /**
   * Records the outcome of a pending trial, and returns the updated trial. An error or a non-finite
   * score marks it as failed, and the search then avoids parameters near it.
   */
  reportTrial(trial: Pick<StudyTrial, "id">, score: number | Error): StudyTrial<Space> {
    const caller = "Study.reportTrial";
    const id = rule.integer({ min: 0, below: this.#trials.length })(
      trial?.id,
      `${caller}: trial.id`,
    );
    if (typeof score !== "number" && !Error.isError(score)) {
      rule.throwInvalidOption(`${caller}: score`, "a number or an Error", score);
    }
    if (this.#trials[id].status !== "pending") {
      throw new TunekitError("invalid_input", `${caller}: trial ${id} was already reported.`);
    }
    return structuredClone(
      Object.assign(this.#trials[id], describeOutcome(score)),
    ) as StudyTrial<Space>;
  }

  /** The options and the trials, as versioned JSON. */
  toJSON(): SavedModel {
    const { searchSpace, seed } = structuredClone(this.#options);
    // The order of the parameters affects suggestions, and some databases reorder an object's keys.
    const options = { searchSpace: Object.entries(searchSpace), seed };
    return createDocument({ type: SAVED_TYPE, options, trials: this.trials });
  }
}
