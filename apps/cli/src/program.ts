import { readFileSync } from "node:fs";
import { listModels } from "@tunekit/auto";
import { Command } from "commander";
import { runCompare } from "./commands/compare.js";
import { runEvaluate } from "./commands/evaluate.js";
import { runFit } from "./commands/fit.js";
import { runPredict } from "./commands/predict.js";
import { runTypes } from "./commands/types.js";
import {
  addReadFlags,
  addTableFlags,
  checkFlagValues,
  collectValues,
  parseNames,
  parseNumber,
  parsePenaltyGroup,
  parseSetting,
} from "./flags.js";
import { formatGrid } from "./output/grid.js";
import { reportError } from "./output/terminal.js";
import { resolvePackagePath } from "./package-path.js";

const DATA_HELP =
  "a CSV, TSV, JSON, JSON Lines or LIBSVM file, gzipped or not; - for standard input";

const EXAMPLES = {
  fit: [
    "tunekit fit houses.csv --target price --out model.json",
    "tunekit fit houses.csv --target price --categorical zipcode --report report.html",
    "tunekit fit genes.csv.gz --target yield --model lasso",
    "tunekit fit houses.csv --target price --model ridge --set penalty-groups=columns",
    "tunekit fit houses.csv --target price --model gradient-cobra --set machines=lasso,random-forest",
    "cat train.libsvm | tunekit fit - --set rho=0.5 --model logistic-regression --json",
  ],
  predict: [
    "tunekit predict model.json new.csv > predictions.csv",
    "tunekit predict model.json new.csv --interval 0.9 --out predictions.csv",
    "cat new.jsonl | tunekit predict model.json - --probabilities",
  ],
  evaluate: ["tunekit evaluate model.json last-month.csv"],
  compare: [
    "tunekit compare houses.csv --target price",
    "tunekit compare houses.csv --target price --models lasso,stacked-cobra --report report.html",
    "tunekit compare visits.csv --target outcome --groups patient --json",
  ],
  program: [
    "tunekit compare houses.csv --target price",
    "tunekit fit houses.csv --target price --out model.json",
    "tunekit predict model.json new.csv > predictions.csv",
  ],
};

function formatHelpSection(title: string, lines: string[]): string {
  return `\n${title}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

function formatModelHelp(): string {
  const rows = listModels().map(({ name, tasks, summary }) => [
    name,
    tasks.length > 1 ? "either" : tasks[0],
    summary,
  ]);
  return formatHelpSection("Models", formatGrid(rows));
}

function addFit(program: Command): void {
  const fit = program
    .command("fit")
    .description("fit a tuned model to a table")
    .argument("<data>", DATA_HELP)
    .option("-m, --model <name>", "see below (default: the best for the table's task and shape)")
    .option("-o, --out <file>", "save the model, for predict")
    .option(
      "--set <name=value>",
      "an option of the model, which is then not tuned; repeatable",
      parseSetting,
    )
    .option("--preset <name>", "the default model's work budget: fast, balanced (default) or best")
    .option(
      "--penalty-group <name=a,b>",
      "columns that share a tuned penalty of a linear --model; * matches any text; repeatable",
      parsePenaltyGroup,
    )
    .option("--hold-out", "also score a copy of the model on a held-out quarter of the rows");
  addTableFlags(fit)
    .addHelpText("after", formatModelHelp)
    .addHelpText("after", formatHelpSection("Examples", EXAMPLES.fit))
    .action(runFit);
}

function addPredict(program: Command): void {
  const predict = program
    .command("predict")
    .description("print one prediction per row, as CSV")
    .argument("<model>", "a file saved by fit --out, or an estimator saved by the library")
    .argument("<data>", DATA_HELP)
    .option("-o, --out <file>", "write to a file instead")
    .option("--probabilities", "add each class's probability")
    .option(
      "--interval <level>",
      "add the ends of an interval, such as 0.9, for a regressor",
      parseNumber,
    )
    .option(
      "--ignore <a,b>",
      "columns to leave out, for an estimator saved by the library",
      collectValues,
    )
    .option(
      "--keep-columns <a,b>",
      "columns to copy to the output, such as identifiers",
      collectValues,
    )
    .option(
      "--explain <n>",
      "add the N columns that contribute most to each prediction",
      parseNumber,
    )
    .option("--explain-class <class>", "the class whose probability --explain explains")
    .option("--json", "print JSON instead of CSV");
  addReadFlags(predict)
    .addHelpText("after", formatHelpSection("Examples", EXAMPLES.predict))
    .action(runPredict);
}

function addEvaluate(program: Command): void {
  const evaluate = program
    .command("evaluate")
    .description("score a saved model on a table, and rank its columns by drift")
    .argument("<model>", "a file saved by fit --out")
    .argument("<data>", DATA_HELP)
    .option("--json", "print the result as JSON");
  addReadFlags(evaluate)
    .addHelpText("after", formatHelpSection("Examples", EXAMPLES.evaluate))
    .action(runEvaluate);
}

function addCompare(program: Command): void {
  const compare = program
    .command("compare")
    .description("rank models by their score on held-out rows")
    .argument("<data>", DATA_HELP)
    .option("--models <a,b>", "see below (default: all that suit the table)", parseNames)
    .option("--fraction <number>", "the fraction of rows to hold out (default: 0.25)", parseNumber);
  addTableFlags(compare)
    .addHelpText("after", formatModelHelp)
    .addHelpText("after", formatHelpSection("Examples", EXAMPLES.compare))
    .action(runCompare);
}

/** The `tunekit` command. */
export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(resolvePackagePath("package.json"), "utf8"));
  const program = new Command("tunekit")
    .description(
      "Self-tuning models for tables. With no arguments, compares them on a sample of penguins.",
    )
    .version(version)
    .hook("preSubcommand", (parent, command) => checkFlagValues(command, parent.args))
    .configureOutput({ outputError: (message) => reportError(message.replace(/^error: /, "")) })
    .addHelpText("after", formatHelpSection("Examples", EXAMPLES.program));
  addFit(program);
  addPredict(program);
  addEvaluate(program);
  addCompare(program);
  program
    .command("types")
    .description("print the TypeScript types of a model's input row and prediction")
    .argument("<model>", "a file saved by fit --out")
    .action(runTypes);
  return program;
}
