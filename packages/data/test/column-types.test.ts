import { readFileSync } from "node:fs";
import { Encoding, parseTable, readTarget } from "@tunekit/data";
import { FittedEncoding } from "@tunekit/data/predict";
import { describe, expect, it } from "vitest";
import { encodeCells, encodeText, formatColumnCsv } from "./support.js";

const parseColumn = (cells) => parseTable(formatColumnCsv(cells));
const readTargetCells = (cells, options) =>
  readTarget(parseColumn(cells), { target: "x", ...options });
const summarizeCells = (cells) => Encoding.learn(parseColumn(cells)).columns[0];
const toDays = (isoDate) => Date.parse(isoDate) / 86_400_000;

/** Encodes `queryCells` with an encoding that is fitted to `trainingCells`, saved and loaded. */
function encodeQuery(trainingCells, queryCells) {
  const { encoding } = Encoding.learn(parseColumn(trainingCells), { ignore: ["k"] });
  return Encoding.fromJSON(JSON.stringify(encoding)).encode(parseColumn(queryCells)).X.toRows();
}

describe("the token NA", () => {
  it.each([[["EU", "NA", "AS"]], [["EMEA", "NA", "APAC"]], [["Fe", "Na", "Cl", "K"]]])(
    "is a category in %j",
    (cells) => {
      const { y, notes } = readTargetCells(cells);
      expect(y).toEqual(cells);
      expect(notes.join()).toContain("is read as a category");
      expect(summarizeCells(cells)).toMatchObject({
        missing: 0,
        detail: expect.stringContaining("a category"),
      });
    },
  );

  it.each([[["M", "NA", "F"]], [["YES", "NA", "NO"]], [["red", "NA", "blue"]]])(
    "is missing in %j",
    (cells) => {
      expect(readTargetCells(cells).y).toEqual([cells[0], cells[2]]);
      expect(summarizeCells(cells).detail).toContain('"NA" is read as missing');
    },
  );

  it("keeps its training meaning in a new file", () => {
    expect(encodeQuery(["EU", "NA", "AS"], ["NA"])).toEqual([[0, 0, 1]]);
    expect(encodeQuery(["EU", "", "AS"], ["NA", "EU"])[0]).toEqual([1, 0, 0]);
  });
});

describe("numerals as labels", () => {
  it.each([
    [["250.1", "250.10", "V58", "E11"]],
    [["250.10", "250.1", "401.9"]],
    [["250", "250.0", "250.00", "V58"]],
  ])("stay distinct in %j", (cells) => {
    expect(readTargetCells(cells, { task: "classification" }).y).toEqual(cells);
  });

  it("match exactly in a new file, or else by value", () => {
    const rows = encodeQuery(["250.1", "250.10", "V58", "E11"], ["250.10", "250.1", "250.100"]);
    expect(rows.map((row) => row.indexOf(1))).toEqual([1, 0, 0]);
  });

  it.each(["", "-"])("keep every digit of a JSON integer with the sign %j", (sign) => {
    const labels = [`${sign}9007199254740992`, `${sign}9007199254740993`];
    const table = parseTable(`[{"y":${labels[0]},"x":0.12345678901234567},{"y": ${labels[1]}}]`);
    expect(readTarget(table, { target: "y" }).y).toEqual(labels);
  });
});

describe("booleans", () => {
  const SPELLINGS = [
    ["True", "False"],
    ["1", "0"],
    ["yes", "no"],
    ["Y", "N"],
    ["1.0", "0.0"],
  ];

  it.each(SPELLINGS)("trained as %s and %s match every other spelling", (...training) => {
    const expected = encodeQuery(training, training);
    expect(expected[0]).not.toEqual(expected[1]);
    for (const query of SPELLINGS) expect(encodeQuery(training, query)).toEqual(expected);
  });

  it("may mix spellings in training, but are not accepted among other numbers", () => {
    expect(
      encodeText(formatColumnCsv(["yes", "TRUE", "1", "0", "no"])).rows.map(([x]) => x),
    ).toEqual([0, 0, 0, 1, 1]);
    expect(() => encodeQuery(["0", "1", "2"], ["yes"])).toThrow("expected a number");
  });
});

it("a long column with no known category is an error, and a short one is not", () => {
  expect(() => encodeQuery(["red", "blue"], Array(30).fill("rot"))).toThrow(
    /column "x": none of its 30 values.*"rot"/,
  );
  expect(encodeQuery(["red", "blue"], ["rot"])).toEqual([[0.5]]);
  expect(encodeQuery(["red", "blue"], [...Array(30).fill("rot"), "red"])).toHaveLength(31);
});

it("spreadsheet errors among numbers are missing, with a note", () => {
  const cells = ["1", "#DIV/0!", "3", "#VALUE!"];
  expect(encodeCells(cells)).toEqual([1, 2, 3, 2]);
  expect(parseColumn(cells).notes).toEqual(['In "x", read "#DIV/0!", "#VALUE!" as missing.']);
});

describe("durations", () => {
  it.each([
    ["36:15:00", 130_500],
    ["-0:30:00", -1800],
    ["25:30", 91_800],
    ["12:34.5", 754.5],
    ["1:30 PM", 48_600],
    ["1 days 02:00:00.500000", 93_600.5],
    ["-1 days +23:00:00", -3600],
    ["2 days, 0:00:01", 172_801],
    ["P1DT1H30M0S", 91_800],
  ])("%s is %d seconds", (cell, seconds) => {
    expect(encodeCells([cell])).toEqual([seconds]);
    expect([...readTargetCells([cell]).y]).toEqual([seconds]);
  });

  it("may exceed a day only in a new file", () => {
    expect(encodeQuery(["1:00:00", "2:00:00"], ["30:00:00", "1 day"])).toEqual([
      [108_000],
      [86_400],
    ]);
  });

  it("of two fields beside three are ambiguous", () => {
    expect(() => encodeCells(["1:02:10", "59:30"])).toThrow(/line 3.*h:mm:ss/);
    expect(() => encodeQuery(["1:02:10"], ["59:30"])).toThrow("h:mm:ss");
  });
});

describe("dates", () => {
  it.each([
    ["2024-03-01 10:00:00,123", "2024-03-01T10:00:00.123Z"],
    ["2024-W10", "2024-03-04"],
    ["2020-W53-7", "2021-01-03"],
    ["2024Q2", "2024-04-01"],
  ])("%s is %s", (cell, isoDate) => {
    expect(encodeCells([cell])[0]).toBeCloseTo(toDays(isoDate), 9);
  });

  it("exclude ranges of times", () => {
    expect(summarizeCells(["09:00-17:00", "06:00-10:00", "22:00-06:00"]).use).toBe("categories");
  });

  it("with two-digit years take the century of the training dates", () => {
    const expected = [[toDays("1955-03-15")], [toDays("2001-03-15")]];
    for (const training of [
      ["1940-01-01", "2002-01-01"],
      ["1-Jan-40", "1-Jan-60", "1-Jan-80", "1-Jan-02"],
    ]) {
      expect(encodeQuery(training, ["15-Mar-55", "15-Mar-01"])).toEqual(expected);
    }
    expect(encodeCells(["1-Jan-70", "1-Jan-24"])).toEqual([0, toDays("2024-01-01")]);
    expect(() => encodeQuery(["1890-01-01", "2002-01-01"], ["15-Mar-55"])).toThrow(
      /line 2.*four digits/,
    );
  });
});

it("an encoding of format version 1 encodes new rows as it did", () => {
  const fixture = JSON.parse(
    readFileSync(new URL("fixtures/encoding-format-1.json", import.meta.url), "utf8"),
  );
  const loaded = FittedEncoding.fromJSON(fixture.encoding);
  for (const encoding of [loaded, FittedEncoding.fromJSON(loaded.toJSON())]) {
    expect(encoding.featureNames).toEqual(fixture.featureNames);
    expect(encoding.encode(parseTable(fixture.query)).X.toRows()).toEqual(fixture.expected);
  }
});

it("a code that resembles an exponent keeps its spelling among labels, and is a number otherwise", () => {
  const readValues = (text) => [...readTarget(parseTable(text), { target: "y" }).y];
  expect(readValues("x,y\n1,1E1\n2,10\n3,1A1\n4,2B1\n")).toEqual(["1E1", "10", "1A1", "2B1"]);
  expect(readValues("x,y\n1,1E1\n2,10\n3,2.5\n")).toEqual([10, 10, 2.5]);
});
