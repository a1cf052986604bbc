import { formatValue, TunekitError } from "@tunekit/linalg";

/** Returns the `value` that a custom part computed, or throws unless it is finite and at least `min`. */
export function checkOutput(kind: string, part: { name?: string }, value: number, min = 0): number {
  if (Number.isFinite(value) && value >= min) return value;
  const subject = part.name ? `The ${kind} ${formatValue(part.name)}` : `Your ${kind}`;
  const expected = min === 0 ? "a finite number, 0 or more" : "a finite number";
  throw new TunekitError(
    "part_failed",
    `${subject} gave ${formatValue(value)}; expected ${expected}.`,
  );
}
