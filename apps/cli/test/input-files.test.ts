import { expect, it } from "vitest";
import { createWorkbook } from "../../../packages/data/test/create-workbook.js";
import { createTestDirectory } from "./run.js";

const FIT = [
  "fit",
  "train.csv",
  "--target",
  "y",
  "--model",
  "linear-regression",
  "--out",
  "m.json",
];
const formatLines = (count, formatLine) =>
  Array.from({ length: count }, (_, i) => `${formatLine(i)}\n`).join("");

it("column flags accept names that contain commas", () => {
  const { run } = createTestDirectory({
    "train.csv": `"Price, USD",a,x,y\n${formatLines(12, (i) => `${i % 5},${i % 3},${i},${2.5 * i}`)}`,
  });
  for (const flags of [
    ["--ignore", "Price, USD,a"],
    ["--ignore", "a", "--ignore", "Price, USD"],
  ]) {
    const { columns } = JSON.parse(run([...FIT, "--json", ...flags]).stdout).data;
    expect(columns.map(({ use }) => use)).toEqual(["left out", "left out", "number"]);
  }
});

it("fit reports the rows that it skips, and predict accepts other spellings of the columns", () => {
  // y = 100·[region is NA] + 10·member + hours.
  const formatLine = (i) => {
    const y = 100 * (i % 3 === 1) + 10 * (i % 2) + i;
    return `${["EU", "NA", "AS"][i % 3]},${i % 2 ? "True" : "False"},${i}:00:00,${y}`;
  };
  const { run } = createTestDirectory({
    "train.csv": `region,member,time,y\n${formatLines(30, formatLine)},,,1585\nSource: city office\n`,
    "new.csv": "region,member,time\nNA,1,1 days 02:00:00\nEU,0,0 days 03:00:00\n",
  });
  const { stderr } = run(FIT);
  expect(stderr).toContain("Skipped the totals on line 32.");
  expect(stderr).toContain("Skipped the footnote on line 33.");
  const { predictions } = JSON.parse(run("predict m.json new.csv --json").stdout);
  expect(predictions).toEqual([expect.closeTo(136, 4), expect.closeTo(3, 4)]);
});

it.each([
  ["literal quotes", 'name\ty\n"Big\t1\nb\t2\n12"\t4\n', [], /line 2: a quote/],
  ["an unclosed quote", 'y,"b\n1,2\n3,4\n', [], /line 1: .*never closed/],
  ["several labels", "1,3 2:1\n2 1:1\n", [], /line 1: .*Multi-label/],
  ["an HTML page", "<html><body>x,y</body></html>", [], /This is not a table/],
  ["an unknown encoding", "x,y\n1,2\n", ["--encoding", "latin"], /--encoding is "latin"/],
  [
    "big-endian UTF-16",
    Buffer.from("\uFEFFx,y\n1,2\n", "utf16le").swap16(),
    ["--encoding", "utf-16"],
    /--encoding to utf-16be/,
  ],
])("fit names the cause of %s", (_, content, flags, message) => {
  const { status, stderr } = createTestDirectory({ "train.csv": content }).run([...FIT, ...flags]);
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
});

it("predict reads one nested record, with numeric codes and a two-digit year as in training", () => {
  // y = days since 1970 + 1000·[code is 250.10].
  const formatLine = (i) => {
    const born = `${1940 + 2 * i}-03-15`;
    const y = Date.parse(born) / 86_400_000 + 1000 * (i % 3 === 1);
    return `"${i + 1}" ${born} "${["250.1", "250.10", "V58"][i % 3]}" ${y}`;
  };
  const { run } = createTestDirectory({
    "train.csv": `"born" "code" "y"\n${formatLines(30, formatLine)}`,
    "new.json": '{"born":"15-Mar-55","code":"250.10","visits":[{"code":"V58"},{"code":"V58"}]}',
  });
  run(FIT);
  const { predictions } = JSON.parse(run("predict m.json new.json --json").stdout);
  expect(predictions).toEqual([expect.closeTo(Date.parse("1955-03-15") / 86_400_000 + 1000, 2)]);
});

it("fit reads the sheet of --sheet, and the columns of --text as text", () => {
  const rows = Array.from({ length: 40 }, (_, i) => [
    `${i % 2 ? "north" : "south"}-${i}`,
    (i % 2) + i / 1e3,
  ]);
  const { run } = createTestDirectory({
    "train.xlsx": createWorkbook({ Notes: [["a"], [1]], Data: [["code", "y"], ...rows] }),
  });
  const args = [...FIT.with(1, "train.xlsx"), "--json", "--sheet", "Data"];
  expect(run(args).stderr).toContain('"code" is left out');
  const { data, validationLosses, baselineLoss } = JSON.parse(
    run([...args, "--text", "code"]).stdout,
  );
  expect(data.columns).toMatchObject([{ name: "code", use: "text" }]);
  expect(validationLosses[0].loss).toBeLessThan(0.5 * baselineLoss);
});
