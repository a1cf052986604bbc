import { REPORT_STYLE } from "@tunekit/plots/report";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative asset URLs let a static host serve the build from any directory.
  base: "./",
  worker: { format: "es" },
  plugins: [
    {
      // Inlines the report's style sheet in the HTML, so that it applies before any script loads.
      name: "report-style",
      transformIndexHtml: (html) =>
        html.replace("<!-- report style -->", `<style>${REPORT_STYLE}</style>`),
    },
  ],
});
