import { checkList, type DataVector, formatValue, TunekitError, toList } from "@tunekit/linalg";
import type { Label } from "./estimator/contract.js";

/** Labels as indices into the sorted list of distinct labels. */
export interface EncodedLabels {
  classes: Label[];
  codes: Int32Array;
}

/** Whether a value is a string, a boolean or a finite number. */
export function isLabel(value: unknown): boolean {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

/** Validates and encodes labels of one type. `where` is an error prefix such as "SVC.fit: y". */
export function encodeLabels(
  where: string,
  input: DataVector<Label>,
  length?: number,
): EncodedLabels {
  const labels = toList(input);
  checkList(where, labels, length);
  const codeByLabel = new Map<Label, number>();
  for (let i = 0; i < labels.length; i++) {
    const label = labels[i];
    if (!isLabel(label) || typeof label !== typeof labels[0]) {
      const expected = isLabel(label)
        ? `a ${typeof labels[0]}, like the first label`
        : "a string, a finite number or a boolean";
      throw new TunekitError(
        "invalid_input",
        `${where}[${i}] is ${formatValue(label)}; expected ${expected}.`,
      );
    }
    codeByLabel.set(label, 0);
  }
  const classes = [...codeByLabel.keys()].sort((a, b) => (a < b ? -1 : 1));
  for (const [code, label] of classes.entries()) codeByLabel.set(label, code);
  const codes = new Int32Array(labels.length);
  for (let i = 0; i < codes.length; i++) codes[i] = codeByLabel.get(labels[i]) as number;
  return { classes, codes };
}

/** The frequency of each code, like NumPy's `bincount`. */
export function countCodes(codes: Int32Array): Int32Array {
  let largest = -1;
  for (const code of codes) if (code > largest) largest = code;
  const counts = new Int32Array(largest + 1);
  for (const code of codes) counts[code]++;
  return counts;
}
