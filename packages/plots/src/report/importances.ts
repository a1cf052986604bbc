import { computePartialDependence, SCORE_NAMES } from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { truncateMiddle } from "../text.js";
import { CHART_OPTIONS, type Figure, type Section } from "./outline.js";
import type { ReportedModel } from "./subject.js";
import type { RunOptions } from "./tuning.js";

/** The number of importances that fit beside another chart. */
const MAX_IMPORTANCE_COUNT = 10;

/** The number of leading columns whose partial dependence is drawn. */
const MAX_DEPENDENCE_COUNT = 5;

/** Below this fraction of the largest importance, a column's curve would magnify noise. */
const MIN_RELATIVE_IMPORTANCE = 0.02;

async function createDependenceFigures(
  { model, training, featureImportances, data }: ReportedModel,
  { signal }: RunOptions,
): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { column, importance } of featureImportances.slice(0, MAX_DEPENDENCE_COUNT)) {
    if (importance <= MIN_RELATIVE_IMPORTANCE * featureImportances[0].importance) break;
    const curve = await computePartialDependence(model, training.X, column, { signal });
    if (!curve) continue;
    const label =
      curve.class === undefined
        ? `mean predicted ${data.target}`
        : `mean probability of ${curve.class}`;
    figures.push({
      heading: `Effect of ${truncateMiddle(column, 200)}`,
      caption:
        figures.length > 0
          ? ""
          : "Partial dependence: the mean prediction if every row had this value and kept its others.",
      chart: "partialDependence",
      args: [curve, { ...CHART_OPTIONS, label }],
    });
  }
  return figures;
}

/** The importance of each column, and the partial dependence on the leading ones. */
export async function createImportanceSections(
  subject: ReportedModel,
  run: RunOptions,
): Promise<Section[]> {
  const { featureImportances, data } = subject;
  if (featureImportances.length === 0) return [];
  const metric = SCORE_NAMES[data.metric];
  const importances: Figure = {
    heading:
      featureImportances.length > MAX_IMPORTANCE_COUNT
        ? `Importance: the first ${MAX_IMPORTANCE_COUNT} of ${formatCount(featureImportances.length, "column")}`
        : "Importance",
    caption:
      "How much the error on unseen rows rises when a column is shuffled. Columns that carry the same information share it.",
    chart: "featureImportances",
    args: [
      featureImportances.slice(0, MAX_IMPORTANCE_COUNT),
      { ...CHART_OPTIONS, label: `rise in ${metric}` },
    ],
  };
  return [
    {
      heading: "What drives the predictions",
      text: "The columns that the model relies on, and how its predictions change with each.",
      notes: [],
      cards: [importances, ...(await createDependenceFigures(subject, run))],
    },
  ];
}
