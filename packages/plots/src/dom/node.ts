// linkedom's one-file build, which loads several times faster than its main entry.
import { DOMParser } from "linkedom/worker";

/** Parses an SVG document where there is no browser. */
export function parseSvg(text: string): Document {
  return new DOMParser().parseFromString(text, "image/svg+xml") as unknown as Document;
}
