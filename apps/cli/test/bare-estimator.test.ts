import { createModel } from "@tunekit/auto";
import { describe, expect, it } from "vitest";
import { createTestDirectory, LASSO, LINE } from "./run.js";

const X = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];
/** y = 3a + b. */
const plane = JSON.stringify(
  await createModel("linear-regression", "regression").fit(X, [4, 2, -2, -4]),
);
const predict = (input, flags = "") =>
  createTestDirectory({ "m.json": plane }).run(`predict m.json - ${flags}`.trim(), { input });

describe("an estimator that the library saved", () => {
  it.each([
    ["a,b\n2,1\n0,5\n", ""],
    ["a;b\n2,0;1\n0;5,0\n", ""],
    ["name,a,y,b\nfirst,2,,1\nsecond,0,3,5\n", "--ignore name,y"],
  ])("takes the columns of %j in order, and adds a note", (input, flags) => {
    const { stdout, stderr } = predict(input, flags);
    const [header, ...rows] = stdout.trim().split("\n");
    expect([header, ...rows.map(Number)]).toEqual([
      "prediction",
      expect.closeTo(7, 8),
      expect.closeTo(5, 8),
    ]);
    expect(stderr).toMatch(/in this order: "a", "b"\./);
  });

  it.each([
    [
      "a column too many",
      "a,b,y\n1,2,3\n",
      /takes 2 by position, but found 3: "a", "b", "y".*--ignore/,
    ],
    ["a column too few", "a\n1\n", /takes 2 by position, but found 1/],
    ["a text column", "a,sex,y\n1,F,3\n", /line 2, column "sex".*"F".*--ignore/],
    ["a gap that it cannot fill", "a,b\n1,2\n3,\n", /line 3, column "b".*missing/],
    ["LIBSVM", "1 1:2 2:1\n", /LIBSVM/],
  ])("rejects %s", (_, input, message) => {
    expect(predict(input)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  it("gives a classifier's labels and probabilities", async () => {
    const tree = await createModel("decision-tree", "classification").fit(X, ["p", "p", "q", "q"]);
    const { run } = createTestDirectory({
      "m.json": JSON.stringify(tree),
      "new.csv": "a,b\n-1,0\n",
    });
    expect(run("predict m.json new.csv --probabilities").stdout).toBe(
      "prediction,probability_p,probability_q\nq,0,1\n",
    );
  });

  it("is the only kind of model that takes --ignore", () => {
    const { run } = createTestDirectory({ "a.csv": LINE });
    run(`fit a.csv ${LASSO} --out m.json`);
    expect(run("predict m.json a.csv --ignore x").stderr).toMatch(
      /by name, so it takes no --ignore/,
    );
  });
});
