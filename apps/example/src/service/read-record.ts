// Reads a request's body, and validates it against the columns of a model.
import type { IncomingMessage } from "node:http";
import type { TablePredictor } from "@tunekit/auto/predict";

type InputColumn = TablePredictor["encoding"]["columns"][number];

/** Enough for one record with long text fields; it bounds the memory of each request. */
export const MAX_BODY_BYTES = 100_000;

/** An error in a request, with its HTTP status code and the field that caused it, if any. */
export class RequestError extends Error {
  readonly statusCode: number;
  readonly field?: string;

  constructor(statusCode: number, message: string, field?: string) {
    super(message);
    this.statusCode = statusCode;
    this.field = field;
  }
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  // Destroying the request would close the socket before the response is sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    byteCount += chunk.length;
    if (byteCount > MAX_BODY_BYTES)
      throw new RequestError(413, `The body exceeds ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    throw new RequestError(400, `The body is not valid JSON: ${(error as Error).message}`);
  }
}

function getJsonType(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/** Lists the JSON types that `column` accepts, apart from null. The model parses the strings. */
function listAcceptedTypes(column: InputColumn): string[] {
  if (column.kind === "categories") return ["string", "number", "boolean"];
  if (column.kind !== "number" || column.unit) return ["string"];
  return column.isBoolean ? ["number", "boolean"] : ["number"];
}

/** Reads a JSON object that has a value or null for each of `columns`. Other fields are dropped. */
export async function readRecord(
  request: IncomingMessage,
  columns: readonly InputColumn[],
): Promise<object> {
  const body = await readJson(request);
  if (getJsonType(body) !== "object")
    throw new RequestError(400, `Expected a JSON object, but got ${getJsonType(body)}.`);
  const fields = new Map(Object.entries(body as object));
  const entries = columns.map((column) => {
    const { name } = column;
    if (!fields.has(name))
      throw new RequestError(400, `Field "${name}" is missing. Send null if it is unknown.`, name);
    const acceptedTypes = [...listAcceptedTypes(column), "null"];
    const actualType = getJsonType(fields.get(name));
    if (!acceptedTypes.includes(actualType)) {
      const message = `Field "${name}": expected ${acceptedTypes.join(" or ")}, but got ${actualType}.`;
      throw new RequestError(400, message, name);
    }
    return [name, fields.get(name)];
  });
  return Object.fromEntries(entries);
}
