import { runInNewContext } from "node:vm";
import { parseTable, readTable } from "@tunekit/data";
import { describe, expect, it } from "vitest";

const NAMES = ["site", "temp", "load"];
const ROWS = Array.from({ length: 12 }, (_, i) => [`s${i % 3}`, `${20.5 + i}`, `${7 * i + 3}`]);
const formatRows = (rows, separator = ",") =>
  rows.map((row) => `${row.join(separator)}\n`).join("");
const formatTable = (rows = ROWS, separator = ",") => formatRows([NAMES, ...rows], separator);
const quote = (cell) => `"${cell}"`;
const CLEAN = formatTable();
const BODY = formatRows(ROWS);
const PARTS = [ROWS.slice(0, 5), ROWS.slice(5)];

function formatRTable(rows, separator, formatText = quote) {
  const body = rows.map(([site, ...values], i) => [formatText(i + 1), formatText(site), ...values]);
  return formatRows([NAMES.map(formatText), ...body], separator);
}

describe("a file reads as the clean table, with a note,", () => {
  it.each(
    Object.entries({
      "from write.table": formatRTable(ROWS, " "),
      "from write.table with tabs": formatRTable(ROWS, "\t"),
      "from write.table with commas": formatRTable(ROWS, ","),
      "from write.table without quotes": formatRTable(ROWS, " ", String),
      "from write.table, appended": PARTS.map((rows) => formatRTable(rows, " ")).join(""),
      "with a row of units": `site,temp,load\n,°C,kW\n${BODY}`,
      "with a rule below the header": `site,temp,load\n----,-,----\n${BODY}`,
      "with dashes for units": `site,temp,load\n,-,-\n${BODY}`,
      "with a unit in every column": `site,temp,load\n[-],[degC],[kW]\n${BODY}`,
      "from a Campbell logger": `"TOA5","Hill","CR1000","4711","Std.32","CPU:a.CR1","52","T1"\n"site","temp","load"\n"","Deg C","W"\n"","Avg","Smp"\n${BODY}`,
      "below metadata of the same width": `Model,TR-7,rev B\nSerial,4711,v2\n${CLEAN}`,
      "below a block of words": `Owner,Hill farm,north\n\n${CLEAN}`,
      "below long metadata": "Channel,on\n".repeat(15) + CLEAN,
      "with spaces, below comments": `# logger 4, started 10:00\n# every 5 s\n${formatTable(ROWS, " ")}`,
      "with spaces, below a title": `Weather log of the north site\n${formatTable(ROWS, " ")}`,
      "with comments among its rows": `${formatTable(PARTS[0])}# restarted\n${formatRows(PARTS[1])}`,
      concatenated: PARTS.map((rows) => formatTable(rows)).join(""),
      "concatenated with byte-order marks": PARTS.map((rows) => `\uFEFF${formatTable(rows)}`).join(
        "",
      ),
      "concatenated with titles, units and footnotes": PARTS.map(
        (rows, k) =>
          `Export ${k},,\nRows: ${rows.length}\n${formatTable([["", "°C", "kW"], ...rows])}Source: city office\n`,
      ).join(""),
      "concatenated with totals": PARTS.map((rows) => `${formatTable(rows)}Total,1,2\n`).join(""),
      "concatenated with a header in another case": `${formatTable(PARTS[0])}Site, TEMP, Load\n${formatRows(PARTS[1])}`,
      "concatenated with unlabeled totals": `${formatTable(PARTS[0])},112.5,85\n${formatTable(PARTS[1])},199.5,413\n`,
      "with subtotals": `${formatTable(PARTS[0])}Subtotal,112.5,85\n${formatRows(PARTS[1])}Subtotal,199.5,413\nTotal,312,498\n`,
      "with Excel's subtotals": `${formatTable(PARTS[0])}East Total,,85\n${formatRows(PARTS[1])}West Total,,413\nGrand Total,,498\n`,
      "above a padded sentence": `${CLEAN}Data are provisional and may change,,\n`,
      "above a footnote": `${CLEAN}Source: city office\n`,
      "above padded footnotes": `${CLEAN},,\nSource: city office,,\n* provisional,,\n,,\n`,
      "above a footnote with a comma": `${CLEAN}\nSource: city office, 2024\n`,
      "above unlabeled totals": `${CLEAN},312,498\n`,
      "above one unlabeled total": `${CLEAN},,498\n`,
      "above totals labeled All": `${CLEAN}All,312,498\n`,
      "above totals labeled Gesamt, and a footnote": `${CLEAN}Gesamt,312,498\nQuelle: Amt\n`,
      "above totals in any language": `${CLEAN}Yhteensä,312,498\n`,
    }),
  )("%s", (_, text) => {
    const table = parseTable(text);
    expect([table.names, ...table.head(99)]).toEqual([NAMES, ...ROWS]);
    expect(table.notes.join()).toContain("Skipped");
  });
});

it.each([
  "Device,TR-7\nLocation,Lab\nTime,Temp\n",
  "Serial,4711\nInterval,10 s\nTime,Temp\n",
  "Device,TR-7\nTime,Temp\ns,degC\n",
])("the header of two columns is found among the key-value pairs of %j", (preamble) => {
  const table = parseTable(`${preamble}0,20.5\n10,21.5\n20,22\n30,22\n40,23\n`);
  expect(table).toMatchObject({ names: ["Time", "Temp"], rows: 5 });
});

it("a quote that write.table escapes with a backslash is text", () => {
  const table = parseTable('"part" "x"\n"1" "12\\" pipe" 3\n"2" "cap" 4\n');
  expect(table.column("part").texts).toEqual(['12" pipe', "cap"]);
});

describe("rows of data are kept", () => {
  it.each([
    ["a sum of few terms", "x,y\n1,1\n2,5\n3,6\n", 3],
    ["one sum among ordinary values", `${CLEAN}s1,21,498\n`, 13],
    ["a last row with only its first cell", `${CLEAN}New York,,\n`, 13],
    ["a first row of missing values", `site,temp,load\ns1,NA,NA\n${BODY}`, 13],
    ["a first row of placeholders", "x,y\nunknown,-\n1,2\n3,4\n5,9\n", 4],
    ["a first row of bounds", "k,x,y\na,<5%,>9%\nb,1,2\nc,3,4\nd,7,7\n", 4],
    ["powers of two", `n\n${Array.from({ length: 12 }, (_, k) => 2 ** k).join("\n")}`, 12],
    ["one sum beside All", "k,x,y\nS,2,0\nM,7,1\nL,14,0\nAll,18,1\n", 4],
    ["categories that resemble short names", "A,B\nb,b\na,b\nb,a\n", 3],
    ["cells that start with #", "color,y\n#ff0000,1\n# 2,2\n#00ff00,3\n", 3],
    ["sizes that resemble units", "a,b\nM,M\n40,M\n38,42\n40,38\n", 4],
    ["All as an ordinary category", "n,group\n1,All\n2,Men\n3,All\n", 3],
    ["a last cell that resembles a footnote", "subject,n\nRe: rent,1\nRe: keys,\n", 2],
    ["a category that equals its column's name", "spam\nham\nspam\nham\n", 3],
    ["a multi-line address", 'n,address\n1,"12 Main St\nSalem, OR"\n2,none\n', 2],
    ["a column of sentences", "review\nIt was a very good meal.\nWe will not come back here.\n", 2],
  ])("with %s", (_, text, rowCount) => {
    expect(parseTable(text)).toMatchObject({ rows: rowCount, notes: [] });
  });

  it("with a note if one is labeled as a subtotal, but is not a sum", () => {
    expect(parseTable("k,y\na,1\nb,2\nSubtotal,4\nc,9\n").notes).toEqual([
      expect.stringContaining('Line 4 says "Subtotal"'),
    ]);
  });

  it("with a note if the last is labeled as an average", () => {
    expect(parseTable(`${CLEAN}Average,26,41.5\n`).notes).toEqual([
      expect.stringContaining('Line 14 says "Average"'),
    ]);
  });

  it("with their line numbers", () => {
    const table = parseTable('Title\n\nx,y\n1,"a\nb"\n\n2,c\n', { name: "t.csv" });
    expect([table.getLineNumber(0), table.formatLocation(1)]).toEqual([4, "t.csv, line 7"]);
  });
});

describe("an error names the line", () => {
  it.each([
    ['name\tsize\n"Big\t1\nb\t2\nc\t3\n12"\t4\ne\t5\n', /line 2: a quote .* line 5/],
    ['n,name\n1,a\n2,"Big\n3,c\n4,12"\n', /line 3: a quote .* line 5/],
    ["town,n\n'Salem',1\n'tis,2\nx,3\ndogs',4\n", /line 3: a quote .* line 5/],
    ['a,"b\n1,2\n3,4\n', /line 1: .*never closed/],
    ['a;"b"c\n1;2\n3;4\n', /line 1: .*after its closing quote/],
    ['a,b\n1,"2\n3,4\n', /line 2: .*never closed/],
    ['a,"b\n1,2\n3,"x"\n4,y\n5,z\n6,w\n', /line 1: /],
    ["a,b\n1,2\nb,a\n3,4\n", /line 3: .*another order/],
    ["name,age\nSmith, John,34\nDoe, Jane,30\n", /line 2: the row has 3 cells/],
    ['"t" "x"\n2024-01-01 10:00:00 3\n2024-01-02 11:00:00 4\n', /line 2: the row has 3 cells/],
    [`${CLEAN}s1,2`, /line 14: the row has 2 cells/],
    [`${CLEAN}s1`, /line 14: the row has 1 cell/],
  ])("of %j", (text, message) => {
    expect(() => parseTable(text)).toThrow(message);
  });
});

describe("readTable", () => {
  it.each([
    [
      "a letter",
      "Dear Ms Hill,\n\nThank you for your letter of 3 May, which came today.\nWe will reply soon.\n\nYours,\nAnn\n",
    ],
    [
      "a letter with an address",
      "Ann Hill\n12 Main St\n\nDear Sir\n\nI am writing to you about the rent.\n\nAnn\n",
    ],
    ["an HTML page", "<!DOCTYPE html>\n<html><body>a,b</body></html>\n"],
    [
      "a PNG",
      Buffer.from("89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489", "hex"),
    ],
  ])("rejects %s", async (_, content) => {
    await expect(readTable(Buffer.from(content))).rejects.toThrow("This is not a table");
  });

  it("reports an unknown encoding as an invalid option", async () => {
    await expect(readTable(Buffer.from(CLEAN), { encoding: "windows1252" })).rejects.toMatchObject({
      code: "invalid_option",
      message: expect.stringMatching(/"windows1252".*windows-1252/),
    });
  });

  it.each(["\uFEFF", ""])(
    "names the label of big-endian UTF-16 that starts with %j",
    async (mark) => {
      const bytes = Buffer.from(mark + CLEAN, "utf16le").swap16();
      await expect(readTable(bytes, { encoding: "utf-16" })).rejects.toThrow("to utf-16be");
      await expect(readTable(bytes)).rejects.toThrow("utf-16be");
      expect((await readTable(bytes, { encoding: "utf-16be" })).names).toEqual(NAMES);
    },
  );

  it("accepts an ArrayBuffer from another realm", async () => {
    const buffer = runInNewContext("Uint8Array.from(bytes).buffer", { bytes: Buffer.from(CLEAN) });
    expect((await readTable(buffer)).rows).toBe(ROWS.length);
  });
});
