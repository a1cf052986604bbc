import { compare, fitTable, listModels, load } from "@tunekit/auto";
import { load as loadPredictor } from "@tunekit/auto/predict";
import { Random } from "@tunekit/linalg";
import { r2 } from "@tunekit/model";
import { describe, expect, it } from "vitest";

const createRows = (count, seed, createRow) => {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, i) => createRow(random, i));
};
const pick = (random, list) => list[random.drawInteger(list.length)];
const getUses = ({ data }) => Object.fromEntries(data.columns.map(({ name, use }) => [name, use]));
const getTargets = (rows) => rows.map(({ y }) => y);
const fitRidge = (rows, options) =>
  fitTable(rows, { target: "y", model: "ridge", threads: 1, ...options });

const LANGUAGES = {
  English: [" ", "good superb", "bad awful", "the room was staff and hotel very food bed view we"],
  Chinese: ["", "很好 满意", "糟糕 失望", "房间 服务 酒店 我们 早餐 位置 非常 这个 价格 前台"],
  Thai: ["", "ดีมาก อร่อย", "แย่ ผิดหวัง", "ห้อง บริการ โรงแรม เรา อาหาร ราคา ที่ และ พนักงาน วิว"],
  Arabic: [
    " ",
    "ممتاز رائع",
    "سيء فظيع",
    "الغرفة الخدمة الفندق نحن الطعام السعر في كان جدا الموقع",
  ],
};

/** A review has five neutral words and one that decides y, which has noise of deviation 1. */
function createReviews(count, seed, language = "English") {
  const [separator, ...lists] = LANGUAGES[language];
  const [positive, negative, neutral] = lists.map((list) => list.split(" "));
  return createRows(count, seed, (random) => {
    const isPositive = random.uniform() < 0.5;
    const words = Array.from({ length: 5 }, () => pick(random, neutral));
    words.splice(random.drawInteger(6), 0, pick(random, isPositive ? positive : negative));
    return { review: words.join(separator), y: (isPositive ? 5 : -5) + random.normal() };
  });
}

const toClasses = (rows) => rows.map((row) => ({ ...row, y: row.y > 0 ? "liked" : "disliked" }));

describe("free text", () => {
  it.each(Object.keys(LANGUAGES))("predicts from a table of %s reviews alone", async (language) => {
    const fit = await fitRidge(createReviews(200, 0, language));
    const test = createReviews(200, 1, language);
    expect(getUses(fit)).toEqual({ review: "text" });
    // The noise allows 25/26 = 0.96.
    expect(r2(getTargets(test), fit.model.predict(test).values)).toBeGreaterThan(0.92);
  });

  it.each(["regression", "classification"])("is a feature of every %s model", async (task) => {
    // Counts and times must be positive.
    const rows = createReviews(120, 0).map((row) => ({ ...row, y: row.y + 10 }));
    const table = task === "regression" ? rows : toClasses(createReviews(120, 0));
    const { results, failures } = await compare(table, { target: "y", threads: 1 });
    expect(failures).toEqual([]);
    expect(results.length).toBeGreaterThan(listModels(task).length / 2);
    for (const { name, scores } of results) {
      expect(scores.r2 ?? scores.accuracy, name).toBeGreaterThan(0.8);
    }
  });

  it("scores each of several classes", async () => {
    const topics = ["refund", "delivery", "password", "invoice"];
    const createTickets = (seed) =>
      createReviews(200, seed).map(({ review }, i) => ({
        ticket: `${review} ${topics[i % 4]}`,
        y: `queue ${i % 4}`,
      }));
    const { model } = await fitRidge(createTickets(0), { model: "logistic-regression" });
    expect(model.predict(createTickets(1)).values).toEqual(getTargets(createTickets(1)));
  });

  it("predicts the same after loading, for empty, unknown and very long texts too", async () => {
    const { model } = await fitRidge(createReviews(100, 0));
    const rows = ["GOOD room", "awful", "", null, "😀 𠮷", 7, "bad ".repeat(1e5)].map((review) => ({
      review,
    }));
    const { values } = model.predict(rows);
    expect(values[0]).toBeGreaterThan(values[1] + 5);
    expect(values[2]).toBe(values[3]);
    for (const loadModel of [load, loadPredictor]) {
      expect(loadModel(JSON.stringify(model)).predict(rows).values).toEqual(values);
    }
  });

  it("is also a category where most texts recur, and scores a new text by its words", async () => {
    const recurring = createReviews(10, 1).flatMap((row) => Array(15).fill(row));
    const { model } = await fitRidge([...createReviews(100, 0), ...recurring]);
    expect(model.encoding.features[1]).toMatchObject({ kind: "category", categoryCount: 11 });
    const test = createReviews(100, 2);
    const { values } = loadPredictor(JSON.stringify(model)).predict(test);
    expect(r2(getTargets(test), values)).toBeGreaterThan(0.85);
  });

  it("transforms its predictions as the target is shifted and rescaled", async () => {
    const rows = createReviews(100, 0);
    const [plain, scaled] = await Promise.all(
      [rows, rows.map((row) => ({ ...row, y: 1e6 * row.y - 3e7 }))].map((table) => fitRidge(table)),
    );
    const expected = plain.model.predict(rows).values;
    for (const [i, value] of scaled.model.predict(rows).values.entries()) {
      expect((value + 3e7) / 1e6).toBeCloseTo(expected[i], 3);
    }
  });

  it("bounds the saved size of a large vocabulary", async () => {
    const createWord = (random) => (random.drawInteger(20_000) * 104_729).toString(36);
    const rows = createReviews(2600, 0).map((row, i) => {
      const words = createRows(15, i, createWord).join(" ");
      return { ...row, review: `${row.review} ${words}` };
    });
    const { model } = await fitRidge(rows);
    expect(JSON.stringify(model).length).toBeGreaterThan(300_000);
    expect(JSON.stringify(model).length).toBeLessThan(700_000);
  });
});

describe("tag lists", () => {
  const TAGS = ["pool", "wifi", "gym", "spa", "bar", "free parking", "pets", "tag7", "tag8", "tv"];
  const createListings = (seed, format) =>
    createRows(300, seed, (random) => {
      const tags = Array.from(
        random.sample(TAGS.length, 1 + random.drawInteger(5)),
        (k) => TAGS[k],
      );
      const y = 20 * tags.includes("pool") - 10 * tags.includes("free parking") + random.normal();
      return { amenities: format(tags), y };
    });

  it.each([
    ["semicolons", (tags) => tags.join(";")],
    ["commas", (tags) => tags.join(", ")],
    ["JSON", JSON.stringify],
    ["arrays", (tags) => tags],
  ])("gives each tag a coefficient, in lists written as %s", async (_, format) => {
    const { selected } = await fitRidge(createListings(0, format));
    expect(selected.slice(0, 2)).toMatchObject([
      { name: "amenities=pool", coefficient: expect.closeTo(20, 0) },
      { name: "amenities=free parking", coefficient: expect.closeTo(-10, 0) },
    ]);
  });

  it("scores lists of hundreds of tags as text", async () => {
    const createPosts = (seed) =>
      createRows(1000, seed, (random) => {
        const codes = Array.from(random.sample(200, 4));
        const y = codes.reduce((sum, code) => sum + Math.sin(code * code), 0);
        return { tags: codes.map((code) => `t${code}`).join("|"), y };
      });
    const { model } = await fitRidge(createPosts(0));
    const test = createPosts(1);
    expect(r2(getTargets(test), model.predict(test).values)).toBeGreaterThan(0.85);
  });
});

describe("detection", () => {
  const formatHex = (random, length) => random.drawUint32().toString(16).slice(0, length);
  const rows = createReviews(200, 0).map((row, i) => {
    const random = new Random(i);
    return {
      ...row,
      order: `ORD-2024-${1000 + i}`,
      label: `Order number ${i}`,
      uuid: [8, 4, 4, 8].map((length) => formatHex(random, length)).join("-"),
      email: `${pick(random, ["ann", "bo", "cy"])}.${pick(random, ["li", "ng"])}${i}@example.com`,
      url: `https://example.com/${pick(random, ["a", "b"])}/${pick(random, ["c", "d"])}/${i}`,
      day: `March ${1 + (i % 28)}, ${2000 + (i % 19)}`,
      level: pick(random, ["very high risk", "very low risk", "low, or no risk"]),
    };
  });

  it("leaves identifiers out, and keeps dates and categories of several words", async () => {
    expect(getUses(await fitRidge(rows))).toEqual({
      review: "text",
      order: "left out",
      label: "left out",
      uuid: "left out",
      email: "left out",
      url: "left out",
      day: "date",
      level: "categories",
    });
  });

  it("is overridden by `text`, `categorical` and `ignore`", async () => {
    const fit = await fitRidge(rows, { text: ["url", "level"], categorical: ["review"] });
    expect(getUses(fit)).toMatchObject({ url: "text", level: "text", review: "categories" });
    expect(getUses(await fitRidge(rows, { ignore: ["review"] })).review).toBe("left out");
    await expect(fitRidge(rows, { text: ["url"], ignore: ["url"] })).rejects.toThrow(
      'The column "url" is in both `ignore` and `text`.',
    );
  });
});

describe("leakage", () => {
  const createNoise = (seed) =>
    createRows(3000, seed, (random) => {
      const product = random.drawInteger(2000);
      const words = Array.from({ length: 4 }, () => `w${random.drawInteger(1000)}`);
      return { product: `p${product}`, note: `p${product} ${words.join(" ")}`, y: random.normal() };
    });

  it.each([undefined, "ridge", "gradient-boosting"])(
    "reports no gain on noise, with a 2,000-value category and a text column: %s",
    async (model) => {
      const fit = await fitRidge(createNoise(0), { model });
      expect(getUses(fit)).toEqual({ product: "categories", note: "text" });
      expect(fit.validationLosses[0].loss / fit.baselineLoss).toBeGreaterThan(0.995);
    },
  );

  it("reports the error on new groups whose texts only identify the group", async () => {
    const rows = createRows(100, 0, (random, patient) => {
      const history = Array.from({ length: 5 }, () => `w${random.drawInteger(300)}`).join(" ");
      const effect = random.normal();
      return [0, 1, 2, 3].map((visit) => ({
        patient: `p${patient}`,
        note: `${history} visit${visit}`,
        y: effect + 0.1 * random.normal(),
      }));
    }).flat();
    const { validationLosses } = await fitRidge(rows, { ignore: ["patient"] });
    const [known, unseen] = validationLosses.map(({ loss, baselineLoss }) => loss / baselineLoss);
    expect(validationLosses.map(({ split }) => split)).toEqual(["random", "group"]);
    expect(known).toBeLessThan(0.5);
    expect(unseen).toBeGreaterThan(0.9);
  });
});
