// Measures how close `search` gets to the best cross-validated loss on a dense grid of alphas.
import { search, validationCurve } from "@tunekit/criteria";
import type { Problem } from "@tunekit/solvers";
import { formatNumber, formatTableHeader, formatTableRow } from "../markdown.js";
import { matchesFilters, type Options } from "../options.js";
import { PROBLEM_FAMILIES } from "./problems.js";

/** The outcome of one search. */
export interface SurveyResult {
  /** The search's loss over the grid's best, less 1. It is negative if the search is better. */
  excess: number;
  evaluations: number;
}

const GRID_SIZE = 100;
/** With 50 families, this gives 400 problems. */
const SEED_COUNT = 8;
const EXCESS_THRESHOLDS = [0.01, 0.05];

/** Runs the default search, and compares it with a log-spaced grid over the problem's `alphaRange`. */
export async function compareWithGrid(problem: Problem): Promise<SurveyResult> {
  const { lower, upper } = problem.alphaRange;
  const alphas = Array.from(
    { length: GRID_SIZE },
    (_, k) => upper[0] * (lower[0] / upper[0]) ** (k / (GRID_SIZE - 1)),
  );
  const curve = await validationCurve(problem, { alphas, threads: 1 });
  const { value, evaluations } = await search(problem, { threads: 1 });
  return { excess: value / Math.min(...curve.map((point) => point.value)) - 1, evaluations };
}

function formatSummary(name: string, results: SurveyResult[]): string {
  const excesses = results.map(({ excess }) => excess);
  const evaluationCount = results.reduce((sum, { evaluations }) => sum + evaluations, 0);
  return formatTableRow([
    name,
    String(results.length),
    ...EXCESS_THRESHOLDS.map((max) => String(excesses.filter((excess) => excess <= max).length)),
    `${(100 * Math.max(...excesses)).toFixed(2)}%`,
    formatNumber(evaluationCount / results.length),
  ]);
}

/** Prints the survey's table: a row per design, and the total. */
export async function runSurvey(options: Options): Promise<void> {
  const families = PROBLEM_FAMILIES.filter(({ name }) => matchesFilters(options, name));
  if (options.list) return console.log(families.map(({ name }) => name).join("\n"));
  const thresholdTitles = EXCESS_THRESHOLDS.map((max) => `Within ${100 * max}%`);
  const columns = ["Design", "Problems", ...thresholdTitles, "Worst excess", "Mean evaluations"];
  console.log(formatTableHeader(`The search for alpha against a ${GRID_SIZE}-point grid`, columns));
  const seedCount = options.tiny ? 1 : SEED_COUNT;
  const allResults: SurveyResult[] = [];
  for (const [design, members] of Map.groupBy(families, (family) => family.design)) {
    const results: SurveyResult[] = [];
    for (const { createProblem } of members) {
      for (let i = 0; i < seedCount; i++)
        results.push(await compareWithGrid(createProblem(options.seed * SEED_COUNT + i)));
    }
    console.log(formatSummary(design, results));
    allResults.push(...results);
  }
  console.log(formatSummary("All", allResults));
}
