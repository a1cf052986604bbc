import { Encoding, LIMITS, parseTable, prepare } from "@tunekit/data";
import { describe, expect, it } from "vitest";
import { encodeText } from "./support.js";

describe("JSON", () => {
  it.each([
    '[{"a":1,"b":{"c":2}},{"b":{"c":4},"a":3}]',
    '{"count":2,"data":[{"a":1,"b":{"c":2}},{"a":"3","b":{"c":4}}]}',
    '{"data":[{"a":1,"b":{"c":2}}\n,{"a":3,"b":{"c":4}}\n]}',
    '{"a":1,"b":{"c":2}}\r\n\r\n{"a":3,"b":{"c":4}}\r\n',
  ])("%j is two records with a nested field", (text) => {
    expect(encodeText(text)).toEqual({
      names: ["a", "b.c"],
      rows: [
        [1, 2],
        [3, 4],
      ],
    });
  });

  it("takes null and an absent key for missing, and booleans for categories", () => {
    const text = '[{"a":1,"b":true},{"a":null,"b":false},{"b":true},{"a":5,"b":true}]';
    expect(encodeText(text)).toEqual({
      names: ["a", "b=false"],
      rows: [
        [1, 0],
        [3, 1],
        [3, 0],
        [5, 0],
      ],
    });
  });

  it("takes Python's bare NaN for missing", () => {
    expect(encodeText('{"a\\" NaN":NaN}\n{"a\\" NaN":2}')).toEqual({
      names: ['a" NaN'],
      rows: [[2], [2]],
    });
  });

  it("may be one record, with any keys", () => {
    expect(encodeText('{\n"__proto__": 1,\n"constructor": 2\n}').names).toEqual([
      "__proto__",
      "constructor",
    ]);
  });

  it.each([
    ['{"age":30,"orders":[{"age":1},{"age":2}]}', ["age", "orders.0.age", "orders.1.age"]],
    ['{"age":30,"items":[{"sku":1}]}', ["age", "items.0.sku"]],
    ['{"a":{"x":1},"b":{"y":2}}\n', ["a.x", "b.y"]],
  ])("%j is one record", (text, names) => {
    expect(parseTable(text)).toMatchObject({ rows: 1, names });
  });

  it.each([
    ['{"a":{"0":1,"1":2},"b":{"0":3,"1":4}}', "a record per row"],
    ['{"a":1}\n{"a":2,}\n', "t, line 2: it is not valid JSON"],
    ['[{"a":1},\n{"a":2,}]', "t, line 2: it is not valid JSON"],
    ['[{"a":1},[2]]', "t, record 2: expected a record"],
    ['{"a":[1,2],"b":[3,4]}', "a record per row"],
    ["[]", "no rows"],
    [`[${'{"a":'.repeat(20)}1${"}".repeat(20)}]`, "nests more than"],
  ])("%j is rejected", (text, message) => {
    expect(() => parseTable(text, { name: "t" })).toThrow(message);
  });

  it("whose records all have keys of their own takes memory in proportion to its values", () => {
    const lines = Array.from({ length: 20_000 }, (_, i) => `{"x":${i % 7},"k${i}":${i}}`);
    const before = process.memoryUsage().arrayBuffers;
    const table = parseTable(lines.join("\n"));
    const { encoding, columns } = Encoding.learn(table);
    expect(table.head(2)[1].slice(0, 4)).toEqual(["1", "", "1", ""]);
    // A cell for each row and column would take 3.2 GB.
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(50e6);
    expect(encoding.featureNames).toEqual(["x"]);
    expect(columns[1]).toMatchObject({
      use: "left out",
      detail: expect.stringContaining("only 1 value"),
    });
    expect([...table.column("k2").numbers.subarray(1, 4)]).toEqual([NaN, 2, NaN]);
  });

  it("reads an array of strings as a tag list, and one of numbers as columns", () => {
    const table = parseTable('[{"tags":["a","b"],"v":[1,2]},{"tags":[],"v":[3,4]}]');
    expect(table.names).toEqual(["tags", "v.0", "v.1"]);
    expect(table.head(2)).toEqual([
      ["a;b", "1", "2"],
      ["", "3", "4"],
    ]);
  });
});

describe("LIBSVM", () => {
  it("allows comments, query ids, any order of indices and rows with only a label", () => {
    const { X, y, featureNames } = prepare(
      parseTable("# note\n-1\n+1 qid:3 7:2.5 2:-1e2 # why: so\n\n1\t2:4 \n"),
    );
    expect(featureNames).toEqual(["2", "7"]);
    expect(X.toRows()).toEqual([
      [0, 0],
      [-100, 2.5],
      [4, 0],
    ]);
    expect([...y]).toEqual([-1, 1, 1]);
  });

  it("means the same by an index in every file, narrower or wider, from 0 or from 1", () => {
    const { X, encoding } = prepare(parseTable("1 0:1 2:1\n-1 1:1"));
    expect(encoding.encode(parseTable("-1 1:1")).X.toRows()).toEqual([X.toRows()[1]]);
    const wider = encoding.encode(parseTable("1:1 900:5"));
    expect(wider.X.toRows()).toEqual([[0, 1, 0]]);
    expect(wider.notes).toEqual(["Ignored 1 value at indices not seen in training."]);
  });

  it("gives the matrix that CSV does", () => {
    const csv = prepare(parseTable("x,y\n0,10\n0,10\n2,14\n2,14"), { target: "y" });
    const libsvm = prepare(parseTable("10\n10\n14 1:2\n14 1:2"));
    expect([libsvm.X, libsvm.y]).toEqual([csv.X, csv.y]);
    expect(() => csv.encoding.encode(parseTable("1 1:2"))).toThrow("trained on named columns");
  });

  it("stays sparse, and as narrow as the indices in use", () => {
    const text = Array.from({ length: 100 }, (_, i) => `1 ${LIMITS.index - i}:1`).join("\n");
    const { X } = prepare(parseTable(text));
    expect([X.format, X.columns]).toEqual(["sparse", 100]);
  });

  it.each([
    ["1 2:x", 'found "2:x"'],
    ["1 2:NaN", 'found "2:NaN"'],
    ["1 2:", 'found "2:"'],
    ["1 -2:1", 'found "-2:1"'],
    ["1 2.5:1", 'found "2.5:1"'],
    ["1 2", 'found "2"'],
    ["1 3:1 2:1 3:2", "index 3 occurs twice"],
    ["1 4000000000:1", "past the limit"],
  ])("names the line of %j", (line, message) => {
    expect(() => parseTable(`1 1:1\n${line}`)).toThrow(new RegExp(`line 2: .*${message}`));
  });

  it.each([
    ["1,3 2:1\n2 1:1", /line 1: .*Multi-label/],
    ["1 2:1\n1:0.5 2:1", /line 2: .*label:weight/],
    ["-1:0.5 2:1\n1:0.5 2:1", /line 1: .*label:weight/],
    ["1:0.5 1:1\n0:0.5 2:1", /line 1: .*label:weight/],
    ["1:0.5 2:1\n0:0.5 2:1", /label:weight/],
  ])("rejects the unsupported variant %j by name", (text, message) => {
    expect(() => prepare(parseTable(text))).toThrow(message);
  });

  it("is recognized when its first row is the broken one", () => {
    expect(() => parseTable("1 1:1 2:x\n1 1:1")).toThrow("line 1: expected index:value");
  });
});
