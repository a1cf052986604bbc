import { describe, expect, it } from "vitest";
import { encodeCells, encodeText } from "./support.js";

describe("numbers", () => {
  it.each([
    [
      ["1.225e+006", "-.5", "+3.", "1E-100", "007"],
      [1225000, -0.5, 3, 1e-100, 7],
    ],
    [
      ["1,234.5", "12,345,678", "1,23,456", "9"],
      [1234.5, 12345678, 123456, 9],
    ],
    [
      ["1.234,5", "1.000", "0,125", "9"],
      [1234.5, 1000, 0.125, 9],
    ],
    [
      ["1\u00A0234,5", "1\u202F000", "2,5e3"],
      [1234.5, 1000, 2500],
    ],
    [
      ["1'234.5", "1’000"],
      [1234.5, 1000],
    ],
    [
      ["−5", "(12.5)", "7-", "１２"],
      [-5, -12.5, -7, 12],
    ],
    [
      ["$1,200", "-$5", "$-6", "($7)", "8"],
      [1200, -5, -6, -7, 8],
    ],
    [
      ["12,5 €", "3 €"],
      [12.5, 3],
    ],
    [
      ["12%", "0", "3.5 %"],
      [12, 0, 3.5],
    ],
    [
      ["12 kg", "3.5kg"],
      [12, 3.5],
    ],
    [
      ["1.250", "2.500"],
      [1.25, 2.5],
    ],
    [
      ["1,250", "2,500"],
      [1250, 2500],
    ],
  ])("%j are %j", (cells, values) => {
    expect(encodeCells(cells)).toEqual(values);
  });

  it.each([
    [["1.250", "2.500"], ";", "may be 1.25 or 1250"],
    [["1,250", "2,500"], ";", "may be 1250 or 1.25"],
    [["1,250", "2,500"], "\t", "may be 1250 or 1.25"],
    [["1,250", "2.5", "3,5"], ",", "may be 1250 or 1.25"],
  ])("%j between %j are ambiguous", (cells, separator, message) => {
    expect(() => encodeCells(cells, { separator })).toThrow(
      `line 2, column "x": "${cells[0]}" ${message}. Set \`decimal\``,
    );
  });

  it("take their decimal mark from the option, or from the other columns", () => {
    expect(encodeCells(["1.250", "2,500"], { separator: ";", decimal: "," })).toEqual([1250, 2.5]);
    expect(encodeText("a;b\n1.250;0,5").rows).toEqual([[1250, 0.5]]);
    expect(encodeText("a;b\n1.250;0.5").rows).toEqual([[1.25, 0.5]]);
  });

  it.each(["oops", "about 5", "Infinity", "1e999", "5k", "0x10", "1.2.3"])(
    "with an unparsable %j are an error, not categories",
    (word) => {
      expect(() => encodeCells(["1", "2", word, "4"])).toThrow(
        `line 4, column "x": expected a number like the others, but found "${word}"`,
      );
    },
  );

  it("on another scale than the rest are an error", () => {
    expect(() => encodeCells(["1 kg", "2 kg", "300 g", "4 kg"])).toThrow('"300 g"');
    expect(() => encodeCells(["10%", "20%", "0.3", "40%"])).toThrow('"0.3"');
  });

  it("with a common placeholder are an error too", () => {
    const cells = Array.from({ length: 60 }, (_, i) => (i % 3 === 0 ? String(i) : "unknown"));
    expect(() => encodeCells(cells)).toThrow('"unknown"');
  });

  it("that are missing become the median", () => {
    expect(encodeCells(["1", "", "NA", "nan", "NULL", "?", "n/a", "#N/A", "2", "9"])).toEqual([
      1, 2, 2, 2, 2, 2, 2, 2, 2, 9,
    ]);
  });
});

describe("dates", () => {
  // 2024-01-31 is 54 years, 13 of them leap years, and 30 days after 1970-01-01.
  const DAY = 54 * 365 + 13 + 30;

  it.each([
    "2024-01-31",
    "2024/1/31",
    "2024.01.31",
    "31/01/2024",
    "1/31/2024",
    "1/31/24",
    "31-01-2024",
    "31.01.2024",
    "31 Jan 2024",
    "31-JAN-24",
    "31JAN2024",
    "January 31st, 2024",
    "Wed, 31 Jan 2024 00:00:00 GMT",
    "20240131T000000",
    "2024-01-31T05:30:00+05:30",
    "2024-01-30 19:00:00-05",
    "1/31/2024 12:00 AM",
  ])("%j is the same day", (cell) => {
    expect(encodeCells([cell])).toEqual([DAY]);
  });

  it("keep their time of day, and may be a month", () => {
    expect(
      encodeCells(["2024-01-31T18:00:00.000Z", "1/31/2024 6:00 pm", "2024-01", "Jan 2024"]),
    ).toEqual([DAY + 0.75, DAY + 0.75, DAY - 30, DAY - 30]);
  });

  it("take their order from the column, or else need the option", () => {
    expect(encodeCells(["01/02/2024", "31/01/2024"])).toEqual([DAY + 1, DAY]);
    expect(encodeCells(["01/02/2024", "01/31/2024"])).toEqual([DAY - 29, DAY]);
    expect(() => encodeCells(["01/02/2024"])).toThrow(/line 2.*day or the month first.*dateOrder/);
    expect(encodeCells(["01/02/2024"], { dateOrder: "dmy" })).toEqual([DAY + 1]);
  });

  it("that do not exist are an error", () => {
    expect(() => encodeCells(["2023-02-27", "2023-02-28", "2023-02-29"])).toThrow(
      'expected a date like the others, but found "2023-02-29"',
    );
  });
});
