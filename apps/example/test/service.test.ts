import { once } from "node:events";
import { fitTable } from "@tunekit/auto";
import { Ridge } from "@tunekit/linear";
import { afterAll, expect, it } from "vitest";
import { createService } from "../src/service/create-service.js";
import { MAX_BODY_BYTES } from "../src/service/read-record.js";

const features = Array.from({ length: 80 }, (_, i) => ({
  area: 40 + i,
  city: ["York", "Leeds"][i % 2],
  listed: `2024-03-${10 + ((7 * i) % 20)}`,
}));
const record = { area: 100, city: "York", listed: "2024-03-15" };

/** Fits a model, serves it on a free loopback port, and returns it with a client. */
async function startService(modelName, computeTarget) {
  const rows = features.map((row, i) => ({ ...row, y: computeTarget(row, i) }));
  const { model } = await fitTable(rows, { target: "y", model: modelName, threads: 1 });
  const server = createService(JSON.stringify(model)).listen(0, "127.0.0.1");
  await once(server, "listening");
  async function postBody(body, path = "/predict") {
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    const response = await fetch(url, { method: "POST", body, duplex: "half" });
    return { status: response.status, ...(await response.json()) };
  }
  return { model, server, postBody, postJson: (value) => postBody(JSON.stringify(value)) };
}

const regression = await startService("ridge", ({ area }, i) => 3 * area + Math.sin(i));
const classification = await startService("logistic-regression", ({ area }) =>
  area > 80 ? "large" : "small",
);
afterAll(() => {
  for (const { server } of [regression, classification]) server.close();
});

it("returns a regressor's prediction and interval, and ignores other fields", async () => {
  const { lower, upper } = regression.model.predict(record, { interval: 0.9 }).intervals;
  expect(await regression.postJson({ ...record, id: [1] })).toEqual({
    status: 200,
    prediction: expect.closeTo(300, -0.5),
    interval: { level: 0.9, lower: lower[0], upper: upper[0] },
    notes: [],
  });
});

it("returns a classifier's label and probabilities", async () => {
  const [[large, small]] = classification.model.predict(record, {
    probabilities: true,
  }).probabilities;
  expect(await classification.postJson(record)).toMatchObject({
    status: 200,
    prediction: "large",
    probabilities: { large, small },
  });
});

it("accepts null and an unseen category, with a note for each", async () => {
  expect(await regression.postJson({ ...record, area: null, city: "Hull" })).toMatchObject({
    status: 200,
    notes: [expect.stringContaining("Hull"), "Filled in 1 missing cell."],
  });
});

it.each([
  ["area", undefined, "is missing"],
  ["area", "100", "expected number or null, but got string"],
  ["area", [100], "but got array"],
  ["city", { name: "York" }, "but got object"],
  ["listed", "soon", "expected a date"],
])("returns 400 and names %s when it is %j", async (field, value, message) => {
  expect(await regression.postJson({ ...record, [field]: value })).toEqual({
    status: 400,
    field,
    error: expect.stringContaining(message),
  });
});

it("rejects a number that overflows", async () => {
  const body = JSON.stringify(record).replace("100", "1e999");
  expect(await regression.postBody(body)).toMatchObject({ status: 400, field: "area" });
});

it.each([
  ['{"area":', "not valid JSON"],
  ["", "not valid JSON"],
  ["null", "Expected a JSON object"],
  ["[]", "Expected a JSON object"],
])("returns 400 for the body %j", async (body, message) => {
  expect(await regression.postBody(body)).toEqual({
    status: 400,
    error: expect.stringContaining(message),
  });
});

it("returns 413 above the size limit, with or without a content length, and keeps serving", async () => {
  const padRecord = (byteCount) => JSON.stringify(record).padEnd(byteCount);
  const stream = new Blob([padRecord(20 * MAX_BODY_BYTES)]).stream();
  expect((await regression.postBody(padRecord(MAX_BODY_BYTES + 1))).status).toBe(413);
  expect((await regression.postBody(stream)).status).toBe(413);
  expect((await regression.postBody(padRecord(MAX_BODY_BYTES))).status).toBe(200);
});

it("returns 404 for another route", async () => {
  expect((await regression.postBody("{}", "/")).status).toBe(404);
});

it("rejects a model without named columns", async () => {
  const model = await new Ridge({ alpha: 1 }).fit([[1], [2], [3]], [1, 2, 3]);
  expect(() => createService(JSON.stringify(model))).toThrow("named columns");
});
