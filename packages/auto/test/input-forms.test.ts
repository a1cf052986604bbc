import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { compare, createModel, fitTable } from "@tunekit/auto";
import { parseTable, readTable, toTable } from "@tunekit/data";
import { rmse } from "@tunekit/model";
import * as arrow from "apache-arrow";
import { afterAll, describe, expect, it } from "vitest";

const directory = mkdtempSync(join(tmpdir(), "tunekit-input-test-"));
const database = await (await DuckDBInstance.create()).connect();
afterAll(() => {
  database.closeSync();
  rmSync(directory, { recursive: true });
});

const records = Array.from({ length: 60 }, (_, i) => ({
  day: new Date(Date.UTC(2024, 0, 1 + 3 * i)),
  seen: new Date(Date.UTC(2024, 5, 1, 5 * i, 30 * (i % 2))),
  shop: i % 11 === 0 ? null : ["Leeds", "007", "York"][i % 3],
  open: i % 4 === 0,
  visits: BigInt((i * i) % 37),
  price: i % 13 === 0 ? null : ((i * 131) % 997) / 100,
  y: ((i * i) % 37) + 5 * (i % 3) + i / 8,
}));
const names = Object.keys(records[0]);
const columns = Object.fromEntries(names.map((name) => [name, records.map((row) => row[name])]));
const formatCell = (value) => (value instanceof Date ? value.toISOString() : (value ?? ""));
const csv = [names, ...records.map((row) => Object.values(row).map(formatCell))].join("\n");

const toSql = (value) => (value === null ? "NULL" : `'${formatCell(value)}'`);
await database.run(`
  CREATE TABLE shops (day DATE, seen TIMESTAMP, shop VARCHAR, open BOOLEAN, visits BIGINT, price DECIMAL(6, 2), y DOUBLE);
  INSERT INTO shops VALUES ${records.map((row) => `(${Object.values(row).map(toSql)})`)}`);
const queryShops = () => database.runAndReadAll("FROM shops");

async function writeParquet(query, options = "") {
  const path = join(directory, "table.parquet");
  await database.run(`COPY (${query}) TO '${path}' (FORMAT parquet ${options})`);
  return readFileSync(path);
}

const arrowTable = arrow.tableFromIPC(
  arrow.tableToIPC(
    new arrow.Table({
      day: arrow.vectorFromArray(columns.day, new arrow.DateDay()),
      seen: arrow.vectorFromArray(columns.seen, new arrow.TimestampMicrosecond()),
      shop: arrow.vectorFromArray(columns.shop),
      open: arrow.vectorFromArray(columns.open),
      visits: arrow.vectorFromArray(columns.visits),
      price: arrow.vectorFromArray(
        columns.price.map((price) => price && Uint32Array.of(Math.round(100 * price), 0, 0, 0)),
        new arrow.Decimal(2, 6, 128),
      ),
      y: arrow.vectorFromArray(columns.y),
    }),
  ),
);

const FORMS = {
  records: () => records,
  "an object of columns": () => ({ ...columns, visits: BigInt64Array.from(columns.visits) }),
  "an Arrow table": () => arrowTable,
  "an Arrow table of two batches": () => arrowTable.slice(0, 25).concat(arrowTable.slice(25)),
  "Arrow vectors": () => Object.fromEntries(names.map((name) => [name, arrowTable.getChild(name)])),
  "DuckDB's rows": async () => (await queryShops()).getRowObjects(),
  "DuckDB's JavaScript rows": async () => (await queryShops()).getRowObjectsJS(),
  "DuckDB's JSON rows": async () => (await queryShops()).getRowObjectsJson(),
  "DuckDB's columns": async () => (await queryShops()).getColumnsObject(),
  ...Object.fromEntries(
    ["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4"].map((codec) => [
      `Parquet, ${codec}`,
      async () => readTable(await writeParquet("FROM shops", `, COMPRESSION ${codec}`)),
    ]),
  ),
};

const options = { target: "y", model: "ridge", threads: 1 };
const { model } = await fitTable(parseTable(csv), options);
const expected = model.predict(parseTable(csv)).values;

describe("the same table as in CSV", () => {
  it.each(Object.keys(FORMS))("gives the same fit and predictions from %s", async (form) => {
    const input = await FORMS[form]();
    expect(model.predict(input).values).toEqual(expected);
    expect((await fitTable(input, options)).model.predict(records).values).toEqual(expected);
  });

  it("gives the same prediction for each record alone", () => {
    const values = records.map((record) => model.predict(record).values[0]);
    expect(values).toEqual(Array.from(expected, (value) => expect.closeTo(value, 9)));
  });

  it("gives the same comparison", async () => {
    const getScores = async (input) =>
      (await compare(input, { target: "y", models: ["ridge"] })).results[0].scores;
    expect(await getScores(arrowTable)).toEqual(await getScores(parseTable(csv)));
  });
});

describe("data in memory", () => {
  it("flattens Arrow structs and lists, and keeps every digit of a long integer", () => {
    const rows = [
      { size: { width: 1 }, tags: ["a", "b"], key: 2n ** 60n + 1n },
      { size: { width: 2 }, tags: ["c"], key: -3n },
    ];
    const tagType = new arrow.List(new arrow.Field("tag", new arrow.Utf8()));
    const toVector = (name, type) =>
      arrow.vectorFromArray(
        rows.map((row) => row[name]),
        type,
      );
    const nested = new arrow.Table({
      size: toVector("size"),
      tags: toVector("tags", tagType),
      key: toVector("key"),
    });
    for (const input of [rows, nested]) {
      const table = toTable(input);
      expect(table.names).toEqual(["size.width", "tags", "key"]);
      expect(table.head(2)).toEqual([
        ["1", "a;b", "1152921504606846977"],
        ["2", "c", "-3"],
      ]);
    }
  });

  it.each([
    ["a path", "shops.csv", /predict: expected a table, an array of records.*readTable/],
    ["bytes", new Uint8Array(4), /expected a table/],
    ["a promise", Promise.resolve(records), /await readTable/],
    ["a matrix", [[1, 2]], /record 1: expected a record/],
    ["no records", [], /no rows/],
    ["ragged columns", { a: [1, 2], b: [1] }, /column "b": it has 1 value, but "a" has 2/],
    ["an absent field", { day: new Date(0) }, /missing columns "seen"/],
    [
      "a word for a number",
      [records[0], { ...records[1], price: "low" }],
      /record 2, column "price"/,
    ],
    ["an invalid date", { ...records[0], day: new Date(NaN) }, /column "day".*"Invalid Date"/],
  ])("rejects %s", (_, input, message) => {
    expect(() => model.predict(input)).toThrow(message);
  });
});

describe("vectors", () => {
  const X = records.map((_, i) => [i % 7, i % 5]);
  const counts = X.map(([a, b]) => 1 + a + 2 * b);
  const bigints = BigInt64Array.from(counts, BigInt);
  const fitAndPredict = async (name, task, y, sampleWeight) =>
    (await createModel(name, task, { alpha: 0.01 }).fit(X, y, { sampleWeight })).predict(X);

  it.each([
    ["a BigInt64Array", bigints],
    ["an Arrow vector of int64", arrow.makeVector(bigints)],
    ["an Arrow vector of doubles", arrow.vectorFromArray(counts)],
  ])("takes targets, labels and weights from %s", async (_, vector) => {
    for (const [name, task] of [
      ["ridge", "regression"],
      ["logistic-regression", "classification"],
    ]) {
      expect(await fitAndPredict(name, task, vector, vector)).toEqual(
        await fitAndPredict(name, task, counts, counts),
      );
    }
    expect(rmse(vector, counts)).toBe(0);
  });

  it("rejects a null, and an integer that a number cannot hold", () => {
    expect(() => rmse(arrow.vectorFromArray([1, null]), [1, 2])).toThrow("actual[1] is null");
    expect(() => rmse([2n ** 53n + 1n], [1])).toThrow("actual[0] is 9007199254740993n");
  });
});

describe("a Parquet file", () => {
  it("is refused by its declared size, however well it compresses", async () => {
    const bytes = await writeParquet("SELECT true AS x FROM range(10000001)");
    await expect(readTable(bytes)).rejects.toMatchObject({ code: "too_large" });
  });

  it("names the damage when it is cut short or a page is overwritten", async () => {
    const bytes = await writeParquet("FROM shops");
    for (const damaged of [bytes.subarray(0, -20), Buffer.from(bytes).fill(255, 30, 300)]) {
      await expect(readTable(damaged, { name: "a.parquet" })).rejects.toThrow(
        /^a\.parquet: it cannot be read as a Parquet file, and may be cut short or damaged \(.+\)\.$/,
      );
    }
  });

  it("omits the index that pandas stores", async () => {
    const bytes = await writeParquet("SELECT 1 AS x, 0 AS __index_level_0__");
    expect((await readTable(bytes)).names).toEqual(["x"]);
  });
});
