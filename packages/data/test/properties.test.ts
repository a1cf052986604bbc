import { Encoding, parseTable, prepare, readTable, writeCsv } from "@tunekit/data";
import { isTunekitError } from "@tunekit/linalg";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { encodeText } from "./support.js";

const RUNS = { seed: 7, numRuns: 400 };
const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0);
const matrices = fc.integer({ min: 2, max: 5 }).chain((width) =>
  fc.array(fc.array(finite, { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 8,
  }),
);

async function expectResultOrTypedError(read) {
  try {
    const table = await read();
    const { X } = Encoding.learn(table).encoding.encode(table);
    expect(X.rows).toBe(table.rows);
    expect(X.values.every(Number.isFinite)).toBe(true);
    prepare(table, { target: table.names[0], task: "classification" });
  } catch (error) {
    if (!isTunekitError(error)) throw error;
    expect(error.message).not.toContain("\n");
  }
}

it("any text gives finite features or a typed error, in any format", async () => {
  const piece = fc.constantFrom(
    ...'\n\n\n,,;\t |""\'.:-#{}[]e$%\r\0\uFEFF'.split(""),
    "1",
    "1",
    "0",
    "1.234",
    "1,234",
    "1e999",
    "a",
    "b",
    "NA",
    "Total",
    "1/2/24",
    "1:1",
    '{"a":',
    "null",
    "a,b\n",
  );
  const text = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
  const format = fc.constantFrom(undefined, undefined, "csv", "json", "libsvm");
  await fc.assert(
    fc.property(text, format, (body, format) =>
      expectResultOrTypedError(() => parseTable(body, { format })),
    ),
    { ...RUNS, numRuns: 5000 },
  );
});

it("any JSON, and any bytes, give finite features or a typed error", async () => {
  const records = fc.oneof(
    fc.jsonValue(),
    fc.array(fc.dictionary(fc.constantFrom("a", "b", ""), fc.jsonValue())),
  );
  await fc.assert(
    fc.property(records, (value) =>
      expectResultOrTypedError(() => parseTable(JSON.stringify(value), { format: "json" })),
    ),
    RUNS,
  );
  await fc.assert(
    fc.property(fc.uint8Array(), fc.boolean(), (bytes, gzip) =>
      expectResultOrTypedError(() => readTable(bytes, { gzip })),
    ),
    RUNS,
  );
});

it("every double survives a round trip through CSV, JSON Lines and LIBSVM", async () => {
  await fc.assert(
    fc.property(matrices, (rows) => {
      const columns = Object.fromEntries(
        rows[0].map((_, j) => [`c${j}`, rows.map((row) => row[j])]),
      );
      expect(encodeText(writeCsv(columns)).rows).toEqual(rows);
      expect(encodeText(rows.map((row) => JSON.stringify({ ...row })).join("\n")).rows).toEqual(
        rows,
      );
      expect(
        encodeText(rows.map((row) => `1 ${row.map((x, j) => `${j}:${x}`).join(" ")}`).join("\n"))
          .rows,
      ).toEqual(rows);
    }),
    RUNS,
  );
});

it("decimals of any length are read as Number reads them, to the last bit", async () => {
  const decimal = fc.oneof(
    fc.stringMatching(/^[+-]?[1-9]\d{0,17}\.\d{0,22}([eE][+-]?[0-2]?\d)?$/, { size: "medium" }),
    fc.stringMatching(/^-?0?\.0{0,5}\d{14,21}$/),
    fc.double({ min: -1e6, max: 1e6, noNaN: true }).map((x) => x.toExponential(18)),
    // Halfway between two doubles, and just beside that.
    fc
      .tuple(fc.bigInt(2n ** 46n, 2n ** 47n - 1n), fc.constantFrom("0078125", "007812", "007813"))
      .map((parts) => parts.join(".")),
    fc
      .tuple(fc.bigInt(2n ** 48n, 2n ** 49n - 1n), fc.constantFrom("03125", "09375", "031251"))
      .map((parts) => parts.join(".")),
  );
  const property = fc.property(fc.array(decimal, { minLength: 50 }), (texts) => {
    const { numbers } = parseTable(`x\n0.5\n${texts.join("\n")}\n`).column("x");
    expect([...numbers.subarray(1)]).toEqual(texts.map(Number));
  });
  await fc.assert(property, { ...RUNS, numRuns: 100 });
});

it("cells with decimal commas keep their spelling", async () => {
  const cell = fc.stringMatching(/^[+-]?\d{1,9},\d{1,9}$/);
  const property = fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
    const table = parseTable(`x;y\n${cells.map((text) => `${text};1\n`).join("")}`);
    expect(table.head(cells.length).map(([text]) => text)).toEqual(cells);
  });
  await fc.assert(property, RUNS);
});

it("many texts of any script get distinct codes, in order of first occurrence", () => {
  const texts = Array.from({ length: 5000 }, (_, i) =>
    `${["a", "é", "東", "😀"][i % 4]}${i}`.repeat(1 + (i % 9)),
  );
  const { texts: found, codes } = parseTable(
    `x,y\n${[...texts, ...texts].join(",1\n")},1\n`,
  ).column("x");
  expect(found).toEqual(texts);
  expect([...codes]).toEqual([...texts, ...texts].map((_, i) => 1 + (i % 5000)));
});

it("missing cells get the median, however the rows are ordered", () => {
  const shapes = [
    (i) => i,
    (i) => Math.sin(i * i),
    (i) => i % 2,
    // A sample of evenly spaced rows meets only the large values.
    (i) => (i % 19 === 0 ? 1e6 + i : i),
  ];
  for (const shape of shapes) {
    for (const length of [1, 2, 9, 200, 5000, 5001]) {
      const values = Float64Array.from({ length }, (_, i) => shape(i));
      const { rows } = encodeText(`x,y\n${values.join(",1\n")},1\nNA,1\n`);
      values.sort();
      expect(rows.at(-1)[0]).toBe(values[(length - 1) >> 1] / 2 + values[length >> 1] / 2);
    }
  }
});

it("numbers survive a round trip through any locale's spelling, separator and line end", async () => {
  const cents = fc.array(fc.tuple(fc.integer(), fc.integer({ min: -99999, max: 99999 })), {
    minLength: 1,
  });
  const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE");
  await fc.assert(
    fc.property(
      cents,
      locale,
      fc.constantFrom(",", ";", "\t", "|"),
      fc.constantFrom("\n", "\r\n", "\r"),
      (pairs, tag, separator, end) => {
        const rows = pairs.map((pair) => pair.map((value) => value / 100));
        const { format } = new Intl.NumberFormat(tag, { minimumFractionDigits: 2 });
        const formatCell = (x) => (format(x).includes(separator) ? `"${format(x)}"` : format(x));
        const lines = [["a", "b"], ...rows.map((row) => row.map(formatCell))];
        expect(encodeText(lines.map((line) => line.join(separator)).join(end)).rows).toEqual(rows);
      },
    ),
    RUNS,
  );
});

it("dates survive a round trip through ISO and from English", async () => {
  const date = fc.date({
    min: new Date("1700-01-01"),
    max: new Date("2400-01-01"),
    noInvalidDate: true,
  });
  await fc.assert(
    fc.property(date, (moment) => {
      const [[iso, english]] = encodeText(
        `a;b\n${moment.toISOString()};${moment.toUTCString()}`,
      ).rows;
      expect(iso).toBeCloseTo(moment / 86_400_000, 9);
      expect(english).toBeCloseTo(Math.floor(moment / 1000) / 86_400, 9);
    }),
    RUNS,
  );
});

it("labels with any separators and quotes survive a round trip through written CSV", async () => {
  const label = fc.stringMatching(/^x[a-c,;|\t\n" ]{0,8}x$/);
  await fc.assert(
    fc.property(fc.uniqueArray(label, { minLength: 1 }), (labels) => {
      const table = parseTable(writeCsv({ label: labels, n: labels.map((_, i) => i) }));
      expect(table.column("label").texts).toEqual(labels);
    }),
    RUNS,
  );
});

it("line ends, and spaces after a closing quote, do not change how rows are read", async () => {
  const cell = fc.constantFrom(
    "",
    " ",
    "0",
    "7",
    "007",
    "-3",
    "1.234",
    "2.50",
    "1e3",
    " 4",
    "NA",
    "red",
    "東京",
    "-0.5",
    "5.",
    '"1,50"',
    '" 8 "',
    '"""a"", ""é"""',
    "12345678901234567",
  );
  const rows = fc.array(fc.array(cell, { minLength: 1, maxLength: 3 }), { maxLength: 8 });
  const read = (text) => {
    try {
      const table = parseTable(text, { separator: ",", headerLine: 1 });
      return ["a", "b"].map((name) => table.column(name));
    } catch (error) {
      return error.message;
    }
  };
  const property = fc.property(rows, (body) => {
    const text = (last, end) => ["c,a,b", ...body.map((row) => [last, ...row])].join(end);
    const expected = read(`${text('"x" ', "\n")}\n`);
    for (const end of ["\n", "\r\n", "\r"]) expect(read(text("x", end) + end)).toEqual(expected);
  });
  await fc.assert(property, RUNS);
});
