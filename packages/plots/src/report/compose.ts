import type { Comparison, TableFit } from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { formatValue } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import { throwInvalidInput } from "../errors.js";
import { createErrorSections, createScoresSection, createSummarySection } from "./held-out.js";
import { createImportanceSections } from "./importances.js";
import type { Outline, Section } from "./outline.js";
import { createDataSection, createModelSection } from "./sections.js";
import { type ReportedModel, toReportedModel } from "./subject.js";
import type { RunOptions } from "./tuning.js";

/** The options of a report. `threads` and `signal` are for the passes over the data that some charts need. */
export interface ReportOptions extends RunOptions {
  /** The model of a comparison to show in detail; by default, the best. */
  model?: string;
}

/** The sections on a fit, or on a comparison and its model of rank `index`. */
async function createModelSections(
  subject: TableFit | Comparison,
  index: number,
  run: RunOptions,
): Promise<Section[]> {
  const createSections = async (model: ReportedModel, heading: string): Promise<Section[]> => [
    createSummarySection(model),
    ...(await createImportanceSections(model, run)),
    ...createErrorSections(model),
    await createModelSection(heading, model, run),
  ];
  if (!("results" in subject)) return createSections(subject, subject.name);
  const { results, failures } = subject;
  const result = results[index];
  const model = await toReportedModel(subject, result, run);
  if (results.length + failures.length === 1) return createSections(model, result.name);
  const rank = `${index === 0 ? "the best" : `ranked ${index + 1}`} of ${results.length}`;
  const [summary, ...details] = await createSections(model, `${result.name}, ${rank}`);
  const text = [`The model here is ${result.name}, ${rank}.`, summary.text].flat();
  return [{ ...summary, text }, createScoresSection(subject, result), ...details];
}

/** Computes a report's content as plain data. It needs no DOM, so it runs in a worker. */
export async function outlineReport(
  subject: TableFit | Comparison,
  options?: ReportOptions,
): Promise<Outline> {
  const caller = "The report";
  if (!subject?.data || !subject.training) {
    const expected = "the result of fitTable or compare";
    throwInvalidInput(caller, `expected ${expected}, but got ${formatValue(subject)}`);
  }
  const names = ("results" in subject ? subject.results : [subject]).map(({ name }) => name);
  const { model, ...run } = readOptions<RunOptions & { model: string }>(caller, options, {
    model: rule.optional(rule.oneOf(names), names[0]),
    threads: rule.optional(rule.integer({ min: 1 })),
    signal: rule.optional(rule.signal()),
  });
  run.signal?.throwIfAborted();
  const { data } = subject;
  const sections = await createModelSections(subject, names.indexOf(model), run);
  const size = [formatCount(data.rows, "row"), formatCount(data.features, "feature")];
  return {
    title: `Predicting ${data.target}`,
    subtitle: [data.name, ...size, data.task].join(" · "),
    sections: [...sections, createDataSection(data)],
  };
}
