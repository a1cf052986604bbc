import { parseTable, readTable } from "@tunekit/data";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { createWorkbook } from "./create-workbook.js";

const SALES = [
  ["Sales by shop"],
  [],
  ["day", "opens", "shop", "open", "price"],
  [{ serial: 45322 }, { serial: 9.5 / 24 }, 'two\n"lines"', true, 1.234],
  [{ serial: 45322 + 10 / 24 }, { serial: 1.5 }, "007", false, null],
  [{ serial: 45324 }, null, "York, UK", true, 98765],
];
const workbook = createWorkbook({ Cover: [], Sales: SALES });

describe("a workbook", () => {
  it("has the cells of the same table in CSV, and its own row numbers", async () => {
    const table = await readTable(workbook, { sheet: "Sales" });
    const expected = parseTable(`day,opens,shop,open,price
2024-01-31,09:30:00,"two\n""lines""",true,1.234
2024-01-31T10:00:00.000Z,36:00:00,007,false,
2024-02-02,,"York, UK",true,98765`);
    expect([table.format, table.names, table.head(3)]).toEqual([
      "xlsx",
      expected.names,
      expected.head(3),
    ]);
    expect([0, 1, 2].map((row) => table.getLineNumber(row))).toEqual([4, 5, 6]);
  });

  it("is read from its first sheet with cells, or from the one named or numbered", async () => {
    const bytes = createWorkbook({ Cover: [], Sales: SALES, Costs: [["a"], [1]] });
    const table = await readTable(bytes);
    expect(table.sheetNames).toEqual(["Cover", "Sales", "Costs"]);
    expect(table.notes[0]).toBe('Read the sheet "Sales". Set `sheet` to read "Costs".');
    for (const sheet of ["Costs", 3, "3"])
      expect((await readTable(bytes, { sheet })).names).toEqual(["a"]);
    await expect(readTable(bytes, { sheet: "Cover" })).rejects.toThrow('"Cover" is empty');
    await expect(readTable(bytes, { sheet: 4 })).rejects.toThrow(
      'It has "Cover", "Sales", "Costs"',
    );
    await expect(readTable(strToU8("a\n1"), { sheet: 1 })).rejects.toThrow("not an .xlsx workbook");
  });

  const altered = createWorkbook({ Sales: SALES }, 0);
  altered.write("1", altered.indexOf("98765"));

  it.each([
    ["cut short", workbook.subarray(0, 500), /cut short or damaged/],
    ["altered in one digit", altered, /does not match its checksum/],
    ["another archive", zipSync({ "a.csv": strToU8("a\n1") }), /ZIP archive, but no \.xlsx/],
    ["in the .xls format", Buffer.from("d0cf11e0a1b11ae1", "hex"), /Save it as \.xlsx/],
  ])("that is %s gets an error that says so", async (_, bytes, message) => {
    await expect(readTable(bytes)).rejects.toThrow(message);
  });

  const oversized = createWorkbook({ Sales: SALES }, 0);
  oversized.writeUint32LE(600e6, oversized.lastIndexOf("PK\x01\x02") + 24);

  it.each([
    ["bytes", oversized],
    ["cells", createWorkbook({ A: '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>' })],
    ["rows", createWorkbook({ A: '<row r="2000000000"></row>' })],
  ])("is refused before it is expanded past the limit of %s", async (limit, bytes) => {
    await expect(readTable(bytes)).rejects.toMatchObject({
      code: "too_large",
      message: expect.stringContaining(limit),
    });
  });
});

it("reads a CSV file that starts like a binary one", async () => {
  for (const name of ["PAR1", "PK"]) {
    expect((await readTable(strToU8(`${name},y\n1,2`))).names).toEqual([name, "y"]);
  }
});
