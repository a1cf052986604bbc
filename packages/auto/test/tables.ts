import { parseTable, writeCsv } from "@tunekit/data";
import { Random } from "@tunekit/linalg";

export const generateArray = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** The table of some records. */
export function createTable(records) {
  const columns = Object.keys(records[0]).map((name) => [
    name,
    records.map((record) => record[name]),
  ]);
  return parseTable(writeCsv(Object.fromEntries(columns)));
}

/** Records in which price = 3·size + 5 if the color is red, plus noise, and tier is its bin. */
export function generateSales(rows = 80) {
  const random = new Random(1);
  return generateArray(rows, (i) => {
    const size = 10 * random.uniform();
    const color = ["red", "green", "blue"][i % 3];
    const price = 3 * size + (color === "red" ? 5 : 0) + 0.1 * random.normal();
    return {
      size,
      color,
      noise: random.normal(),
      price,
      tier: ["low", "mid", "top"][Math.min(2, Math.floor(size / 3.3))],
    };
  });
}

/** The options that predict each task's target from the other columns of `sales`. */
export const TARGETS = {
  regression: { target: "price", ignore: ["tier"], threads: 1 },
  classification: { target: "tier", ignore: ["price"], threads: 1 },
};

/** The date that is `offset` days after 1 January 2020. */
export const formatDay = (offset) =>
  new Date(Date.UTC(2020, 0, 1 + offset)).toISOString().slice(0, 10);

/** One record per day, in which y takes standard normal steps. */
export function generateRandomWalk(rowCount) {
  const random = new Random(1);
  let y = 0;
  return generateArray(rowCount, (day) => {
    y += random.normal();
    return { date: formatDay(day), y };
  });
}
