import {
  createModel,
  detectTask,
  fitTable,
  listModels,
  load,
  predictionsToCsv,
  TableModel,
} from "@tunekit/auto";
import * as cobra from "@tunekit/cobra";
import { parseTable } from "@tunekit/data";
import * as learners from "@tunekit/learners";
import { isTunekitError, Random } from "@tunekit/linalg";
import * as linear from "@tunekit/linear";
import { createDocument, Estimator, pipeline } from "@tunekit/model";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createTable, generateArray, generateSales, TARGETS } from "./tables.js";

const table = createTable(generateSales());
const A = parseTable("x,y\n1,3\n2,5\n3,7\n4,9");

describe.each(["regression", "classification"])("for %s", (task) => {
  it.each(listModels(task).map(({ name }) => name))(
    "%s learns a table, and predicts the same once saved",
    async (name) => {
      const { model, training } = await fitTable(table, { ...TARGETS[task], model: name });
      expect(model.estimator.score(training.X, training.y)).toBeGreaterThan(0.75);
      const extras = { probabilities: task === "classification" };
      expect(load(JSON.stringify(model)).predict(table, extras)).toEqual(
        model.predict(table, extras),
      );
      expect(load(JSON.stringify(model.estimator)).predict(training.X)).toEqual(
        model.predict(table).values,
      );
    },
  );
});

it("load knows every estimator class that the packages export", () => {
  const classes = Object.values({ ...linear, ...learners, ...cobra }).filter(
    (value) => value.prototype instanceof Estimator,
  );
  expect(classes.length).toBeGreaterThan(25);
  for (const Class of classes) {
    const model = new Class(Class === linear.GroupLasso ? { groups: [[0]] } : {});
    expect(load(JSON.stringify(model))).toBeInstanceOf(Class);
  }
});

describe("models by name", () => {
  it("also match their class name, and an unknown name lists the valid ones", () => {
    expect(createModel("mix-cobra-regressor", "regression").type).toBe("MixCOBRARegressor");
    expect(createModel("random-forest", "classification").type).toBe("RandomForestClassifier");
    expect(() => createModel("laso", "regression")).toThrow(/Unknown model "laso".*lasso/);
    expect(() => createModel("kfc-regressor", "classification")).toThrow("is for regression");
  });

  it("take the seed if they have one, and machines by name", () => {
    const { options } = createModel(
      "gradient-cobra",
      "regression",
      { machines: ["ridge", "k-neighbors"] },
      5,
    );
    expect([options.seed, ...options.machines.map(({ type }) => type)]).toEqual([
      5,
      "Ridge",
      "KNeighborsRegressor",
    ]);
  });
});

describe("the task", () => {
  it.each([
    [["a", "b"], "classification"],
    [[-1, 1], "classification"],
    [[0, 1, 2], "classification"],
    [[3, 4, 5, 6, 7, 8], "regression"],
    [[0.5, 1, 1.5], "regression"],
  ])("for values %j is %s", (values, task) => {
    const records = generateArray(60, (i) => ({ x: i, y: values[i % values.length] }));
    expect(detectTask(createTable(records), "y").task).toBe(task);
  });

  it("follows a model that supports only one, from CSV and LIBSVM alike", async () => {
    for (const [text, target] of [
      ["x,y\n0,10\n0,10\n2,14\n2,14", "y"],
      ["10\n10\n14 1:2\n14 1:2"],
    ]) {
      const options = { alpha: 0.5, standardize: false };
      const { model, data, selected } = await fitTable(parseTable(text), {
        target,
        model: "lasso",
        options,
      });
      expect(data.taskReason).toBe("lasso is a regression model");
      expect(selected[0].coefficient).toBeCloseTo(1.5, 8);
      expect(model.estimator.intercept).toBeCloseTo(10.5, 8);
    }
  });

  it("must suit the model", async () => {
    await expect(fitTable(table, { target: "tier", model: "lasso" })).rejects.toThrow(
      "logistic-regression",
    );
  });
});

describe("fitTable", () => {
  it("selects an ensemble for each task, and passes it the preset", async () => {
    const { name, model } = await fitTable(table, { ...TARGETS.regression, preset: "fast" });
    expect(name).toBe("stacked-cobra");
    expect(model.estimator.machines.map((machine) => machine.name)).toEqual([
      "GradientBoostingRegressor",
      "Lasso",
    ]);
    expect((await fitTable(table, TARGETS.classification)).name).toBe("super-learner");
    await expect(fitTable(table, { ...TARGETS.regression, preset: "slow" })).rejects.toThrow(
      /preset.*fast/,
    );
  });

  it("fits sparse features whether or not standardization suits them", async () => {
    const random = new Random(4);
    const fitWithScale = async (signalScale) => {
      const lines = generateArray(150, () => {
        const signal = random.normal();
        const rareTerms = [...random.sample(800, 6).sort()].map((index) => `${index + 2}:1`);
        return [signal + random.normal(), `1:${signalScale * signal}`, ...rareTerms].join(" ");
      });
      const { validation } = await fitTable(parseTable(lines.join("\n")), { threads: 1 });
      return validation.loss;
    };
    for (const scale of [1, 1e-4]) expect(await fitWithScale(scale)).toBeLessThan(1.2);
  });

  it("names the selected features, largest effect first, and counts rows without a target", async () => {
    const records = generateSales().map((record, i) => ({
      ...record,
      price: i < 3 ? "" : record.price,
    }));
    const { selected, data, validation } = await fitTable(createTable(records), {
      ...TARGETS.regression,
      model: "lasso",
    });
    expect(selected.slice(0, 2).map(({ name }) => name)).toEqual(["size", "color=red"]);
    expect(selected[0].coefficient).toBeCloseTo(3, 1);
    expect([data.rows, data.rowsWithoutTarget]).toEqual([77, 3]);
    expect(validation).toMatchObject({ measure: "RMSE", loss: expect.closeTo(0.1, 1) });
  });

  it("keeps the fit of a table that is too small to split, and adds a note", async () => {
    const tiny = parseTable("x,y\n1,a\n2,a\n8,b\n9,b");
    const { heldOut, notes } = await fitTable(tiny, {
      target: "y",
      model: "decision-tree",
      holdOut: true,
    });
    expect([heldOut, notes]).toEqual([
      undefined,
      [expect.stringContaining("too few to hold any out")],
    ]);
  });

  it("gives each coefficient of a classifier its class", async () => {
    const { selected } = await fitTable(table, { ...TARGETS.classification, model: "logistic" });
    const getSizeCoefficient = (label) =>
      selected.find((feature) => feature.name === "size" && feature.class === label).coefficient;
    expect(getSizeCoefficient("low")).toBeLessThan(0);
    expect(getSizeCoefficient("top")).toBeGreaterThan(0);
  });
});

describe("a table model", () => {
  it("writes probabilities and intervals as columns, and rejects those that it lacks", async () => {
    const { model: classifier } = await fitTable(table, {
      ...TARGETS.classification,
      model: "k-neighbors",
    });
    const { model: smoother } = await fitTable(table, {
      ...TARGETS.regression,
      model: "kernel-smoother",
    });
    const header = (model, extras) => predictionsToCsv(model.predict(table, extras)).split("\n")[0];
    expect(header(classifier, { probabilities: true })).toBe(
      "prediction,probability_low,probability_mid,probability_top",
    );
    expect(header(smoother, { interval: 0.8 })).toBe("prediction,lower,upper");
    expect(() => header(classifier, { interval: 0.8 })).toThrow("gives no intervals");
    expect(() => header(smoother, { probabilities: true })).toThrow("no class probabilities");
  });

  it("is not a bare estimator, which load also reads", async () => {
    const model = await pipeline(["standard"], createModel("linear-regression", "regression")).fit(
      [[1], [2]],
      [3, 5],
    );
    expect(load(model.toJSON()).predict([[3]])[0]).toBeCloseTo(7, 8);
    expect(() => TableModel.fromJSON(model.toJSON())).toThrow("no column encoding");
  });

  it("whose encoding is another model's is rejected", async () => {
    const saved = async (data, options) =>
      (await fitTable(data, { ...options, model: "ridge" })).model.toJSON().model;
    const [narrow, wide] = [
      await saved(A, { target: "y" }),
      await saved(table, TARGETS.regression),
    ];
    expect(() => load(createDocument({ ...narrow, encoding: wide.encoding }))).toThrow(
      "was not fitted to the encoding's 3 features",
    );
  });

  it("with any value of its encoding replaced gives predictions or a typed error", async () => {
    const { model: saved } = (
      await fitTable(table, { ...TARGETS.regression, model: "ridge" })
    ).model.toJSON();
    await fc.assert(
      fc.property(
        fc.array(fc.nat(), { minLength: 1, maxLength: 4 }),
        fc.jsonValue({ maxDepth: 1 }),
        (steps, value) => {
          const state = structuredClone(saved.encoding.model);
          let [parent, key] = [{ state }, "state"];
          for (const step of steps) {
            const keys = typeof parent[key] === "object" ? Object.keys(parent[key] ?? {}) : [];
            if (keys.length > 0) [parent, key] = [parent[key], keys[step % keys.length]];
          }
          parent[key] = value;
          try {
            expect(
              load(createDocument({ ...saved, encoding: createDocument(state) })).predict(table)
                .values,
            ).toHaveLength(80);
          } catch (error) {
            if (!isTunekitError(error)) throw error;
          }
        },
      ),
      { seed: 3, numRuns: 500 },
    );
  });
});

it("fits a linear model by default if an option needs one", async () => {
  const lines = generateArray(30, (i) => `${i} 1:${i + 1} ${2 + 2 * i}:1 ${3 + 2 * i}:1`);
  const options = { standardize: false };
  const { name, model } = await fitTable(parseTable(lines.join("\n")), { options, threads: 1 });
  expect(name).toBe("elastic-net");
  expect(model.estimator.options).toMatchObject(options);
});
