// Prints the table of bundle sizes in docs/installing.md.
import { packageOrder } from "../../scripts/package-order.js";
import { measureBundle } from "./measure-bundle.js";

const imports = [
  ...packageOrder.map((name) => ["*", name]),
  ["{ load }", "auto/predict"],
  ["{ Lasso }", "linear"],
  ["{ RandomForestRegressor }", "learners"],
  ["{ adam, minimize }", "optimizers"],
];
const formatSize = (bytes) => (bytes > 0 ? `${(bytes / 1000).toFixed(0)} kB` : "");

console.log("| Package | Import | Size | Loaded on demand |\n| --- | --- | ---: | ---: |");
for (const [names, name] of imports) {
  const { entryBytes, lazyBytes } = await measureBundle(`export ${names} from "@tunekit/${name}";`);
  console.log(
    `| \`${name}\` | ${names === "*" ? "all" : `\`${names}\``} | ${formatSize(entryBytes)} | ${formatSize(lazyBytes)} |`,
  );
}
