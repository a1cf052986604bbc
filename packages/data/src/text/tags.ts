import { normalizeText } from "./terms.js";

/** Separates tags, also in a list as JSON, Python or SQL writes it: ["pool", "wifi"]. */
const TAG_SEPARATOR = /[;,|、،؛[\]{}]/;

/** Splits a tag list into its lowercase tags. */
export function splitTags(text: string): string[] {
  return normalizeText(text)
    .split(TAG_SEPARATOR)
    .map((tag) => tag.trim().replace(/^["']|["']$/g, ""))
    .filter(Boolean);
}
