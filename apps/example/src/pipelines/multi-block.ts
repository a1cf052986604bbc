// Tunes one ridge penalty per block of a synthetic table: clinical, protein and gene columns.
import { evaluateModel, fitTable } from "@tunekit/auto";
import { Random } from "@tunekit/linalg";

const BLOCKS = [
  { name: "clinical", columnCount: 10, effectSize: 1 },
  { name: "protein", columnCount: 40, effectSize: 0.2 },
  { name: "gene", columnCount: 300, effectSize: 0 },
];
const random = new Random(0);
const columns = BLOCKS.flatMap(({ name, columnCount, effectSize }) =>
  Array.from({ length: columnCount }, (_, j) => ({
    name: `${name}_${j}`,
    effect: effectSize * random.normal(),
  })),
);

function createPatients(count: number): Record<string, number>[] {
  return Array.from({ length: count }, () => {
    const patient: Record<string, number> = { response: random.normal() };
    for (const { name, effect } of columns) {
      patient[name] = random.normal();
      patient.response += effect * patient[name];
    }
    return patient;
  });
}

const [training, test] = [createPatients(150), createPatients(300)];
const penaltyGroups = Object.fromEntries(BLOCKS.map(({ name }) => [name, [`${name}_*`]]));
for (const options of [{}, { penaltyGroups }]) {
  const fit = await fitTable(training, { target: "response", model: "ridge", options });
  const alphas = Object.entries(fit.hyperparameters).map(
    ([name, alpha]) => `${name} ${alpha.toPrecision(2)}`,
  );
  const testRmse = evaluateModel(fit.model, test).scores?.rmse;
  console.log(alphas.join(", "));
  console.log(
    `  estimated RMSE ${fit.validation?.loss.toFixed(2)}, on new patients ${testRmse?.toFixed(2)}`,
  );
}
