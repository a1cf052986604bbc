// Resolves the options that turn class probabilities into decisions.
import { formatNames, normalizeCategory } from "@tunekit/data";
import { formatValue, TunekitError } from "@tunekit/linalg";
import { countCodes, encodeLabels, type Label } from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import type { Decision, Targets } from "./predictions.js";

/** The options of a classifier's decisions. */
export interface DecisionOptions {
  /** The cost of missing a row of each class; default 1. The class of least expected cost is predicted. */
  classCosts?: Readonly<Record<string, number>>;
  /** The class that precision and recall refer to. By default, the costliest, or the rarer of two. */
  positiveClass?: Label;
}

/** Up to this frequency, a class named yes, true or 1 is the positive one even if it is the majority. */
const MAX_POSITIVE_FREQUENCY = 2 / 3;

/** The rules for {@link DecisionOptions}. */
export function createDecisionRules(): Rules<DecisionOptions> {
  return {
    classCosts: rule.optional((value, where) => {
      if (Object.prototype.toString.call(value) !== "[object Object]")
        rule.throwInvalidOption(where, "an object such as { churn: 9 }", value);
      for (const [label, cost] of Object.entries(value as object))
        rule.number({ above: 0 })(cost, `${where}.${label}`);
      return value as Record<string, number>;
    }),
    positiveClass: rule.optional((value, where) =>
      ["string", "number", "boolean"].includes(typeof value)
        ? (value as Label)
        : rule.throwInvalidOption(where, "a class label", value),
    ),
  };
}

/** Finds the class that `label` spells, exactly or else as the same category. */
export function findClass(classes: readonly Label[], label: Label): Label | undefined {
  const key = normalizeCategory(String(label));
  return (
    classes.find((each) => String(each) === String(label)) ??
    classes.find((each) => normalizeCategory(String(each)) === key)
  );
}

function choosePositiveClass(classes: Label[], codes: Int32Array): Label | undefined {
  if (classes.length !== 2) return undefined;
  const counts = countCodes(codes);
  const trueIndex = classes.indexOf(findClass(classes, true) as Label);
  if (counts[trueIndex] <= MAX_POSITIVE_FREQUENCY * codes.length) return classes[trueIndex];
  return classes[counts[0] < counts[1] ? 0 : 1];
}

/** Checks `options` against the targets, and fills in the default positive class. */
export function resolveDecision(target: string, y: Targets, options: DecisionOptions): Decision {
  if (!Array.isArray(y)) {
    const name = (["classCosts", "positiveClass"] as const).find(
      (key) => options[key] !== undefined,
    );
    if (!name) return {};
    const message = `\`${name}\` applies to classification, but the task for ${formatValue(target)} is regression.`;
    throw new TunekitError("invalid_option", message);
  }
  const { classes, codes } = encodeLabels(target, y);
  function resolveLabel(option: string, label: Label): Label {
    const match = findClass(classes, label);
    if (match !== undefined) return match;
    const message = `\`${option}\` names ${formatValue(label)}, but the classes of ${formatValue(target)} are ${formatNames(classes.map(String))}.`;
    throw new TunekitError("invalid_option", message);
  }
  const classCosts = Object.entries(options.classCosts ?? {})
    .map(([label, cost]): [Label, number] => [resolveLabel("classCosts", label), cost])
    .sort((a, b) => b[1] - a[1]);
  const costliestClass = classCosts[0]?.[1] > 1 ? classCosts[0][0] : undefined;
  return {
    classCosts: classCosts.length > 0 ? classCosts : undefined,
    positiveClass:
      options.positiveClass === undefined
        ? (costliestClass ?? choosePositiveClass(classes, codes))
        : resolveLabel("positiveClass", options.positiveClass),
  };
}
