import { createServer, type IncomingMessage, type Server } from "node:http";
import { load, TablePredictor } from "@tunekit/auto/predict";
import { isTunekitError } from "@tunekit/linalg";
import { RequestError, readRecord } from "./read-record.js";

const INTERVAL_LEVEL = 0.9;

function predictRecord(model: TablePredictor, record: object): object {
  if (model.task === "classification") {
    const { values, classes, probabilities, notes } = model.predict([record], {
      probabilities: true,
    });
    const entries = classes.map((label, index) => [label, probabilities[0][index]]);
    return { prediction: values[0], probabilities: Object.fromEntries(entries), notes };
  }
  const hasIntervals = model.metadata.intervals || "predictInterval" in model.estimator;
  const { values, intervals, notes } = model.predict([record], {
    interval: hasIntervals ? INTERVAL_LEVEL : undefined,
  });
  const interval = intervals && {
    level: intervals.level,
    lower: intervals.lower[0],
    upper: intervals.upper[0],
  };
  return { prediction: values[0], interval, notes };
}

/** Returns the status code and the body of the response to `request`. */
async function handleRequest(
  model: TablePredictor,
  request: IncomingMessage,
): Promise<[number, object]> {
  try {
    if (request.method !== "POST" || request.url !== "/predict")
      throw new RequestError(404, "The only route is POST /predict.");
    return [200, predictRecord(model, await readRecord(request, model.encoding.columns))];
  } catch (error) {
    if (error instanceof RequestError)
      return [error.statusCode, { error: error.message, field: error.field }];
    if (isTunekitError(error) && error.code === "invalid_input")
      return [400, { error: error.message, field: error.column }];
    console.error(error);
    return [500, { error: "Internal server error." }];
  }
}

/** Creates a server, not yet listening, that answers `POST /predict` with the model in `modelJson`. */
export function createService(modelJson: string): Server {
  const model = load(modelJson);
  if (!(model instanceof TablePredictor) || model.encoding.isIndexed)
    throw new TypeError(
      "createService: expected a model that was fitted to a table with named columns.",
    );
  return createServer(async (request, response) => {
    const [statusCode, body] = await handleRequest(model, request);
    // Discards the unread part of a rejected body, so that the client can finish sending it.
    request.resume();
    response.writeHead(statusCode, { "content-type": "application/json" });
    response.end(JSON.stringify(body));
  });
}
