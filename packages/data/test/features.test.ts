import { Encoding, parseTable } from "@tunekit/data";
import { describe, expect, it } from "vitest";
import { encodeCells, formatColumnCsv } from "./support.js";

const createSeries = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const formatTime = (hours) => new Date(Date.UTC(2022, 0, 1, hours)).toISOString();

function learnColumn(cells, options) {
  const table = parseTable(formatColumnCsv(cells));
  const { encoding, columns } = Encoding.learn(table, { target: "k", ...options });
  const loaded = Encoding.fromJSON(JSON.stringify(encoding));
  return {
    features: loaded.features,
    names: loaded.features.map(({ name }) => name),
    summary: columns[0],
    encode: (others) => loaded.encodeFeatures(parseTable(formatColumnCsv(others))).X.toRows(),
  };
}

describe("a date", () => {
  it("gives its trend and calendar parts, all missing if it is", () => {
    const { names, encode } = learnColumn(createSeries(2000, (i) => formatTime(7 * i)));
    expect(names).toEqual([
      "x",
      "x year",
      "x month",
      "x day",
      "x weekday",
      "x day of year",
      "x hour",
    ]);
    // 1 March 2023 was a Wednesday, and day 19,417 since 1970.
    expect(encode(["2023-03-01T18:00:00Z", ""])).toEqual([
      [19_417.75, 2023, 2, 0, 2, 60, 18],
      new Array(7).fill(Number.NaN),
    ]);
  });

  it("has only the parts that its range and resolution determine", () => {
    expect(learnColumn(createSeries(14, (i) => formatTime(24 * i))).names).toEqual([
      "x",
      "x weekday",
    ]);
    const months = createSeries(24, (i) => `${2020 + Math.floor(i / 12)}-${1 + (i % 12)}-01`);
    expect(learnColumn(months).names).toEqual(["x", "x year", "x month", "x day of year"]);
  });

  it("may be written 20240131, unless some number is no date", () => {
    const cells = createSeries(20, (i) => 20_240_112 + i);
    const { summary, encode } = learnColumn(cells);
    expect(summary).toMatchObject({ use: "date", detail: '"20240112" is read as 2024-01-12' });
    expect(encode(["20240131", "2024-01-31"]).map(([days]) => days)).toEqual([19_753, 19_753]);
    expect(learnColumn([...cells, 20_240_132]).summary.use).toBe("number");
  });
});

describe("a number far from all others", () => {
  const ages = createSeries(60, (i) => 20 + i);

  it.each([[[-999]], [[999]], [[-999, 999]], [[9999, 999_999]], [[-800, -800]]])(
    "is missing if it is a code: %j",
    (codes) => {
      const { summary, encode } = learnColumn([...ages, ...codes]);
      expect(encode([...codes, 500]).flat()).toEqual([...codes.map(() => Number.NaN), 500]);
      expect(summary.detail).toContain(`${codes[0]} is far from all other values`);
    },
  );

  it("stays in the plain matrix, which has no indicator for it", () => {
    expect(encodeCells([...ages, -999]).at(-1)).toBe(-999);
  });

  it("is otherwise kept, and marked as an outlier", () => {
    const { features, encode } = learnColumn([...ages, 812, 4321]);
    expect(encode([812])).toEqual([[812]]);
    expect(features[0].inlierRange).toEqual([
      -Infinity,
      expect.toSatisfy((x) => x > 79 && x < 812),
    ]);
  });

  it("is ordinary in a heavy tail, among few distinct values, or in `numeric`", () => {
    const powers = createSeries(30, (i) => 2 ** i);
    expect(learnColumn(powers).features[0].inlierRange).toBeUndefined();
    expect(learnColumn([...ages.map((age) => age % 2), 99]).encode([99])).toEqual([[99]]);
    expect(learnColumn([...ages, 999], { numeric: ["x"] }).encode([999])).toEqual([[999]]);
  });
});

it("every category has a code, and an unseen one is missing", () => {
  const { features, encode } = learnColumn(createSeries(1000, (i) => `shop ${i % 600}`));
  expect(features).toMatchObject([{ kind: "category", categoryCount: 600, sourceColumn: "x" }]);
  const [[code], [unseen]] = encode(["shop 599", "kiosk"]);
  expect([features[0].labels[code], unseen]).toEqual(["shop 599", Number.NaN]);
});
