import { gzipSync } from "node:zlib";
import { LIMITS, parseTable, prepare, readTable } from "@tunekit/data";
import { describe, expect, it } from "vitest";
import { encodeText } from "./support.js";

const PLAIN = "size,colour,price\n1.5,red,1200\n-2,dark blue,30\n4,red,5\n";
const EXPECTED = {
  names: ["size", "colour=dark blue", "price"],
  rows: [
    [1.5, 0, 1200],
    [-2, 1, 30],
    [4, 0, 5],
  ],
};

describe("the same table, however it is saved", () => {
  it.each(
    Object.entries({
      plainly: PLAIN,
      "with semicolons": PLAIN.replaceAll(",", ";"),
      "with tabs": PLAIN.replaceAll(",", "\t"),
      "with pipes": PLAIN.replaceAll(",", "|"),
      "aligned by spaces":
        ' size  colour      price\n 1.5   red   1200 \n-2 "dark blue" 30\n4 red 5',
      "with Windows line ends": PLAIN.replaceAll("\n", "\r\n"),
      "with old Mac line ends": PLAIN.replaceAll("\n", "\r"),
      "with mixed line ends": PLAIN.replace("\n", "\r\n"),
      "without a last line end": PLAIN.trim(),
      "with a byte-order mark": `\uFEFF${PLAIN}`,
      "with every cell quoted": PLAIN.replace(/[^,\n]+/g, '"$&"'),
      "in single quotes": PLAIN.replace(/[^,\n]+/g, "'$&'"),
      "with spaces before quoted cells": PLAIN.replace(/[^,\n]+/g, ' "$&"'),
      "with spaces around cells": PLAIN.replaceAll(",", " , "),
      "with blank lines": `\n${PLAIN.replace("1200\n", "1200\n\n   \n")}\n\n`,
      "after very many blank lines": "\n".repeat(200_000) + PLAIN,
      "with rows of separators below": `${PLAIN},,\n,,\n`,
      "with a separator after each row": PLAIN.replaceAll("\n", ",\n"),
      "with a separator after the header only": PLAIN.replace("\n", ",\n"),
      "with a separator after the data rows only": PLAIN.replace(/(?<=\d)\n/g, ",\n"),
      "under a title": `Sales, by colour\n\n${PLAIN}`,
      "under a padded title": `Sales 2024,,\n,,\n${PLAIN}`,
      "under export details": `# Exported: 2024-01-31\nSource,till 4\n${PLAIN}`,
      "under Excel's separator line": `sep=;\n${PLAIN.replaceAll(",", ";")}`,
      "under group names": `Item,Item,Sale\n${PLAIN}`,
      "above totals": `${PLAIN}3.5,Total,1235\n`,
      "with decimal commas": "size;colour;price\n1,5;red;1.200\n-2;dark blue;30\n4;red;5\n",
      "with quoted decimal commas": PLAIN.replace("1.5", '"1,5"'),
      "with thousands commas": PLAIN.replace("1200", '"1,200"'),
      "as JSON":
        '[{"size":1.5,"colour":"red","price":1200},{"price":"30","size":-2,"colour":"dark blue"},{"size":4,"colour":"red","price":5}]',
    }),
  )("%s", (_, text) => {
    expect(encodeText(text)).toEqual(EXPECTED);
  });

  it("as bytes, a File, gzip, or in a stated encoding", async () => {
    const tables = await Promise.all([
      readTable(Buffer.from(`\uFEFF${PLAIN}`)),
      readTable(new File([gzipSync(PLAIN)], "sales.CSV.GZ")),
      readTable(gzipSync(PLAIN), { gzip: true }),
      readTable(Buffer.from(`\uFEFF${PLAIN}`, "utf16le"), { encoding: "utf-16" }),
    ]);
    for (const table of tables)
      expect([...prepare(table, { target: "size" }).y]).toEqual([1.5, -2, 4]);
  });
});

describe("the header", () => {
  it("is found whatever its case, spaces or underscores, but an exact name wins", () => {
    const table = parseTable(" Body  Mass ,x,X\n1,2,3");
    expect(table.column("body_mass").name).toBe("Body Mass");
    expect(table.column("X").numbers[0]).toBe(3);
    expect(() => table.column("mass")).toThrow(
      'there is no column "mass". It has "Body Mass", "x", "X".',
    );
  });

  it.each([
    [",a,b\n0,1,2\n1,3,4", ["unnamed 1", "a", "b"]],
    [",a\n0,1\n1,3", ["unnamed 1", "a"]],
    ["a,,,d\n0,1,2,3\n1,3,4,5", ["a", "unnamed 2", "unnamed 3", "d"]],
    ["country,2019,2020\nFiji,1,2\nPeru,3,4", ["country", "2019", "2020"]],
    ["Exported,2024-01-31\nRows,2\n\nx,y\n1,2\n3,4", ["x", "y"]],
    ["0,1,2\n5,6,7", ["0", "1", "2"]],
    ['"unit\nprice",y\n1,2', ["unit price", "y"]],
    ["home town\nNew York\nSan Jose", ["home town"]],
    ["size\n1,5\n2,5", ["size"]],
    ["unit price\n1 200\n2 500", ["unit price"]],
  ])("of %j is %j", (text, names) => {
    expect(parseTable(text).names).toEqual(names);
  });

  it("is not made from a row of numbers, unless headerLine says what to do", () => {
    expect(() => parseTable("5,6\n7,8")).toThrow(/line 1: expected column names.*headerLine/);
    expect(parseTable("5,6\n7,8", { headerLine: 1 }).names).toEqual(["5", "6"]);
    expect(encodeText("5,6\n7,8", { headerLine: 0 })).toEqual({
      names: ["column 1", "column 2"],
      rows: [
        [5, 6],
        [7, 8],
      ],
    });
    expect(parseTable("a,b\nc,d\n1,2", { headerLine: 2 }).names).toEqual(["c", "d"]);
  });

  it("may not repeat a name", () => {
    expect(() => parseTable("y,x,y\n1,2,3")).toThrow('two columns are named "y"');
  });
});

describe("rows", () => {
  it("that are skipped are noted", () => {
    expect(parseTable(`Sales\n${PLAIN}3.5,Total,1235\n`).notes).toEqual([
      "Skipped 1 row above the header on line 2.",
      "Skipped the totals on line 6.",
    ]);
  });

  it("can be previewed as text", () => {
    expect(parseTable("a,b\n1.50,NA\n007, x\n3,y").head(2)).toEqual([
      ["1.5", ""],
      ["007", "x"],
    ]);
  });

  it("that span lines or hold quotes are read among ordinary ones, with their line numbers", () => {
    const notes = Array.from({ length: 3000 }, (_, i) =>
      i % 7 > 1 ? `plain ${i}` : `say "${i}",${"\nand so on".repeat(i === 700 ? 20_000 : i % 3)}`,
    );
    for (const [gap, end] of [
      ["", "\n"],
      [" ", "\r\n"],
    ]) {
      const lines = notes.map((note, i) => `${i},${gap}"${note.replaceAll('"', '""')}"\n`);
      const text = `n,note\n${lines.join("")}`.replaceAll("\n", end);
      expect(parseTable(text).head(3000)).toEqual(notes.map((note, i) => [String(i), note]));
      expect(() => parseTable(`${text}1${end}`)).toThrow(`line ${text.split(end).length}: the row`);
    }
  });

  it("of totals still show what a comma means", () => {
    const { rows } = encodeText("shop\tsales\na\t600,500\nb\t700,250\nTotal\t1,300,750\n");
    expect(rows.map((row) => row.at(-1))).toEqual([600_500, 700_250]);
  });

  it("that only say Total are data", () => {
    expect(parseTable("firm,price\nShell,4\nBP,5\nTotal,6").rows).toBe(3);
  });

  it("of missing values are kept, so that predictions line up", () => {
    expect(parseTable("a,b\n1,2\n,\n3,4\n").rows).toBe(3);
    expect(parseTable("colour\nblue\npink\n\n").rows).toBe(3);
    expect(parseTable('colour\nblue\npink\n""').rows).toBe(3);
  });

  it.each([
    [
      "a,b,c\n1,2,3\n4,5\n6,7,8",
      "t.csv, line 3: the row has 2 cells, but the table has 3 columns.",
    ],
    ["a,b\n1,2\n3,4,5\n6,7", "t.csv, line 3: the row has 3 cells"],
    ["a,b\n1,2,3\n4,5,6", "t.csv, line 2: the row has 3 cells"],
    ["a,b,c\n1,2\n3,4", "t.csv, line 2: the row has 2 cells"],
    ['a,b\n"x\ny",2\n\n3', "t.csv, line 5: the row has 1 cell,"],
    ['a,b\n1,2\n"3,4\n5,6', "t.csv, line 3: a quoted cell is never closed."],
    ['a,b\n1,2\n"x"y,4\n"5",6', "t.csv, line 3: a quoted cell has text after its closing quote"],
    ["a,b\n", "t.csv: there are no rows of data."],
    [" \n", "t.csv: the file is empty."],
  ])("broken as in %j are named", (text, message) => {
    expect(() => parseTable(text, { name: "t.csv" })).toThrow(message);
  });
});

describe("bytes", () => {
  it("that are not UTF-8 are rejected, not replaced", async () => {
    const latin = Buffer.from("name,y\nZoë,1\n", "latin1");
    await expect(readTable(latin)).rejects.toThrow(/cannot be read as "utf-8" text.*encoding/);
    expect((await readTable(latin, { encoding: "windows-1252" })).columns[0].texts).toEqual([
      "Zoë",
    ]);
  });

  it("that are not UTF-8 are rejected far down a file, even where two cells would form a valid sequence together", async () => {
    const text = `name,y\n${"a,1\n".repeat(50_000)}a\xc3,1\n\xa9b,1\n`;
    await expect(readTable(Buffer.from(text, "latin1"))).rejects.toThrow(
      /cannot be read as "utf-8"/,
    );
  });

  it("of a gzip file that is truncated are rejected", async () => {
    const cut = gzipSync(PLAIN.repeat(50)).subarray(0, -12);
    await expect(readTable(cut, { name: "t.csv.gz" })).rejects.toThrow(/t.csv.gz: .*cut short/);
  });

  it("that are not bytes, and unknown options, are rejected", async () => {
    await expect(readTable("a,b")).rejects.toThrow("parseTable takes text");
    expect(() => parseTable(PLAIN, { delimiter: "," })).toThrow(
      /unknown option "delimiter".*separator/,
    );
  });
});

describe("a file past a limit", () => {
  it.each([
    ["columns", () => `${"a,".repeat(LIMITS.columns + 1)}a\n1`],
    ["rows", () => `a\n${"1\n".repeat(LIMITS.rows + 2)}`],
    ["rows", () => `a\r${"1\r".repeat(LIMITS.rows + 2)}`],
  ])("of %s is rejected", (limit, make) => {
    const message = expect.stringContaining(limit);
    expect(() => parseTable(make())).toThrow(
      expect.objectContaining({ code: "too_large", message }),
    );
  });

  it("of bytes is rejected before it is read", async () => {
    const huge = new Blob(["a"]);
    Object.defineProperty(huge, "size", { value: LIMITS.bytes + 1 });
    await expect(readTable(huge)).rejects.toMatchObject({ code: "too_large" });
  });
});
