import { Encoding, formatCount, parseTable, prepare, readTarget, writeCsv } from "@tunekit/data";
import { createDocument } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import { encodeText, formatColumnCsv } from "./support.js";

const learnEncoding = (text, options) => Encoding.learn(parseTable(text), options);
const applyEncoding = (encoding, text) => encoding.encode(parseTable(text)).X.toRows();
const createSeries = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe("categories", () => {
  it("keep their features in a new file: blue, pink and an empty cell give three aligned rows", () => {
    const { encoding } = learnEncoding("colour\nred\nred\ngreen\nblue\n");
    expect(encoding.featureNames).toEqual(["colour=red", "colour=blue", "colour=green"]);
    const { X, notes } = encoding.encode(parseTable("colour\nblue\npink\n\n"));
    expect(X.toRows()).toEqual([
      [0, 1, 0],
      [0.5, 0.25, 0.25],
      [0.5, 0.25, 0.25],
    ]);
    expect(notes).toEqual([
      expect.stringMatching(/"colour": 1 row .* not seen.*"pink"/),
      "Filled in 1 missing cell.",
    ]);
  });

  it("merge spellings that differ in case, accents' form, width or a final period, and say so", () => {
    const cells = ["Café", "Café", "cafe\u0301", "CAFÉ.", "Ｃａｆé", "tea"];
    expect(encodeText(formatColumnCsv(cells)).rows.map(([tea]) => tea)).toEqual([0, 0, 0, 0, 0, 1]);
    expect(learnEncoding(formatColumnCsv(cells)).columns[0].detail).toContain('counts as "Café"');
  });

  it("keep short codes apart", () => {
    expect(encodeText("gene\nAA\nAa\naa").names).toEqual(["gene=AA", "gene=Aa", "gene=aa"]);
  });

  it("count missing cells as one more, if training has them", () => {
    expect(encodeText("sex\nM\nM\nF\nNA").names).toEqual(["sex=M", "sex=(missing)", "sex=F"]);
  });

  it("can be numbers, on request, and then 7.0 is 7 but 007 is not", () => {
    const { encoding } = learnEncoding("zip\n7\n7.0\n007\n8", { categorical: ["ZIP"] });
    expect(encoding.featureNames).toEqual(["zip=7", "zip=007", "zip=8"]);
  });

  it("may mix a few numbers with words, and say so", () => {
    const { columns } = learnEncoding(
      formatColumnCsv(createSeries(40, (i) => ["2", "3", "4", "5more"][i % 4])),
    );
    expect(columns[0]).toMatchObject({
      use: "categories",
      detail: expect.stringContaining("5more"),
    });
  });

  it("pool the rarest past maxCategories, with new ones", () => {
    const { encoding } = learnEncoding("c\na\na\na\nb\nb\nx\ny", { maxCategories: 2 });
    expect(encoding.featureNames).toEqual(["c=a", "c=b", "c=(other)"]);
    expect(applyEncoding(encoding, "c\nx\nnew")).toEqual([
      [0, 0, 1],
      [0, 0, 1],
    ]);
  });

  it("come as a sparse matrix when there are many", () => {
    const { X } = prepare(
      parseTable(`c,y\n${createSeries(300, (i) => `c${i % 100},1\n`).join("")}`),
      {
        target: "y",
      },
    );
    expect([X.format, X.columns, X.values.length]).toEqual(["sparse", 100, 300]);
  });
});

describe("columns", () => {
  const text = `id,name,note,same,age\n${createSeries(20, (i) => `${i},n${i},,x,${i}\n`).join("")}`;

  it("that are identifiers, empty or one word throughout are left out", () => {
    expect(learnEncoding(text).columns.map(({ use }) => use)).toEqual([
      "left out",
      "left out",
      "left out",
      "left out",
      "number",
    ]);
  });

  it("follow what the options say", () => {
    const { encoding } = learnEncoding(text, {
      numeric: ["id"],
      categorical: ["name"],
      ignore: ["age"],
    });
    expect(encoding.featureNames).toHaveLength(21);
    expect(encodeText("x\n1\noops\n3", {}, { numeric: ["x"] }).rows).toEqual([[1], [2], [3]]);
    expect(() => learnEncoding(text, { ignore: ["agee"] })).toThrow('no column "agee"');
    expect(() => learnEncoding(text, { ignore: ["id"], numeric: ["id"] })).toThrow("in both");
    expect(() => learnEncoding(text, { target: "age" })).toThrow("no column to learn from");
  });

  it("are learned from the given rows only", () => {
    const saveEncoding = (last) =>
      learnEncoding(`x,c\n1,a\n,b\n3,a\n${last}`, { rows: [0, 1, 2] }).encoding.toJSON();
    expect(saveEncoding("5,a")).toEqual(saveEncoding("1000,z"));
    expect(applyEncoding(Encoding.fromJSON(saveEncoding("1000,z")), "x,c\nNA,a")).toEqual([[2, 0]]);
  });

  it("are matched by name, and a missing one is named", () => {
    const { encoding } = learnEncoding("Unit Price,x,X\n1,2,3");
    expect(applyEncoding(encoding, "X,extra,x,unit_price\n3,?,2,1")).toEqual([[1, 2, 3]]);
    expect(() => applyEncoding(encoding, "x,Unit Price\n1,2")).toThrow('missing column "X"');
  });

  it("of a new file must hold what they did in training", () => {
    const { encoding } = learnEncoding("x,w\n1,5 kg\n2,6 kg");
    expect(() => applyEncoding(encoding, "x,w\nten,5 kg")).toThrow(
      /line 2, column "x": expected a number/,
    );
    expect(() => applyEncoding(encoding, "x,w\n1,500 g")).toThrow('expected numbers in "kg"');
  });

  it("of a new file that does not show its spelling take that of training", () => {
    const { encoding } = learnEncoding("x;day\n1,5;31/01/1970");
    expect(applyEncoding(encoding, "x;day\n1,250;01/02/1970")).toEqual([[1.25, 31]]);
    expect(applyEncoding(encoding, "x,day\n1.250,02/13/1970")).toEqual([[1.25, 43]]);
  });
});

describe("a saved encoding", () => {
  const text = "x,c,day\n1,a,2024-01-01\n,b,2024-01-03\n4,$,\n";

  it("encodes as the original does", () => {
    const { encoding } = learnEncoding(text);
    expect(applyEncoding(Encoding.fromJSON(JSON.stringify(encoding)), text)).toEqual(
      applyEncoding(encoding, text),
    );
  });

  it("is checked even if its checksum is right", () => {
    const { model } = learnEncoding(text).encoding.toJSON();
    model.columns[1].categories.pop();
    expect(() => Encoding.fromJSON(createDocument(model))).toThrow("an encoder for the features");
  });
});

describe("the target", () => {
  const readTargetCells = (cells, options) =>
    readTarget(parseTable(formatColumnCsv(cells)), { target: "x", ...options });

  it("leaves out the rows that have none", () => {
    expect(readTargetCells(["1,5", "", "NA", "4"])).toMatchObject({
      rows: Int32Array.of(0, 3),
      y: Float64Array.of(1.5, 4),
    });
  });

  it("keeps labels as they were written, but for numbers", () => {
    expect(readTargetCells(["+1", "1.0", "-1"], { task: "classification" }).y).toEqual([1, 1, -1]);
    const long = ["90071992547409921", "90071992547409922"];
    expect(readTargetCells(long, { task: "classification" }).y).toEqual(long);
    expect(readTargetCells(["01", "02", "10"]).y).toEqual(["01", "02", "10"]);
    expect(readTargetCells(["Yes", "Yes", "yes", "no"]).y).toEqual(["Yes", "Yes", "Yes", "no"]);
  });

  it("with an unparsable word is an error, not a class, unless such rows are to be left out", () => {
    expect(() => readTargetCells(["1", "2", "oops", "4"])).toThrow(/line 4.*"oops"/);
    expect(() => readTargetCells(["1", "2", "oops", "4"], { task: "regression" })).toThrow(
      /line 4.*"oops"/,
    );
    expect([...readTargetCells(["1", "2", "oops", "4"], { numeric: ["x"] }).y]).toEqual([1, 2, 4]);
  });

  it("must be named, and have values that suit the task", () => {
    expect(() => readTarget(parseTable("a,b\n1,2"))).toThrow("say which column");
    expect(() => readTargetCells(["", "NA"])).toThrow("has no values");
    expect(() => readTargetCells(["a", "b"], { task: "regression" })).toThrow("holds no numbers");
  });
});

it("counts are written with their noun, in groups of three digits", () => {
  for (const count of [0, 2, 999, 1000, 20_640, 1_234_567]) {
    expect(formatCount(count, "row")).toBe(`${count.toLocaleString("en")} rows`);
  }
  expect(formatCount(1, "row")).toBe("1 row");
});

describe("written CSV", () => {
  it("keeps labels that look like formulae as text, and numbers as numbers", () => {
    const labels = ["=1+1", "@cmd", "-x", " +1", "=a\nb", "a;=b", 'say "hi"', "plain", -1, true];
    expect(writeCsv({ "=h": labels }).split("\n")).toEqual([
      `"'=h"`,
      `"'=1+1"`,
      `"'@cmd"`,
      `"'-x"`,
      `"' +1"`,
      `"'=a`,
      'b"',
      '"a;=b"',
      '"say ""hi"""',
      "plain",
      "-1",
      "true",
      "",
    ]);
  });

  it("quotes labels that look like numbers or dates, and reads them back unchanged", () => {
    const values = ["007", "1-2", "1/2", "1E5", "5%", "10:30 PM", "MARCH1", "2-Sep"];
    const words = ["A1", "1st", "class 2", "may", "e"];
    const text = writeCsv({ label: [...values, ...words, 7] });
    expect(text.split("\n")).toEqual(["label", ...values.map((v) => `"${v}"`), ...words, "7", ""]);
    expect(parseTable(text).head(3).flat()).toEqual(["007", "1-2", "1/2"]);
  });

  it("rejects NaN and columns of unequal length", () => {
    expect(() => writeCsv({ a: [NaN] })).toThrow("row 0");
    expect(() => writeCsv({ a: [1], b: [1, 2] })).toThrow("expected 1");
  });
});
