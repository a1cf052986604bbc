import { TunekitError } from "@tunekit/linalg";

/** Parses an SVG document with the browser's own parser. */
export function parseSvg(text: string): Document {
  if (globalThis.DOMParser) return new DOMParser().parseFromString(text, "image/svg+xml");
  const message = "Charts need a DOM, which web workers lack. Post the data, and draw in the page.";
  throw new TunekitError("unsupported", message);
}
