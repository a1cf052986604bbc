// Joins the command's modules into dist/cli.js, since Node takes over a millisecond to load each.
import { isAbsolute } from "node:path";

export default {
  input: "./dist/main.js",
  external: (specifier) => !specifier.startsWith(".") && !isAbsolute(specifier),
  output: { file: "dist/cli.js" },
};
