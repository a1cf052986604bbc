import { createModel, listModels } from "./models.js";
import type { TableModel } from "./table-model.js";

/** If the saved form of `model` contains training rows, says so and names the models that keep none. */
export function describeStoredRows({ estimator, metadata, task }: TableModel): string | undefined {
  if (!estimator.capabilities.storesTrainingRows && !metadata.background) return undefined;
  const names = listModels(task)
    .map(({ name }) => name)
    .filter((name) => {
      // A model without exact explanations keeps a few rows as the background of estimated ones.
      const candidate = createModel(name, task);
      return !candidate.capabilities.storesTrainingRows && candidate.explainScores;
    });
  return `The saved model contains training rows, so share it only as you would the data. These models keep none: ${names.join(", ")}.`;
}
