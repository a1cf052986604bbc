// Serves the predictions of a saved model on the loopback interface.
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { createService } from "./create-service.js";

const [modelPath, port = "3000"] = process.argv.slice(2);
if (modelPath === undefined) {
  console.error("Usage: node main.js MODEL.json [PORT]");
  process.exit(2);
}

const server = createService(readFileSync(modelPath, "utf8"));
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`POST http://127.0.0.1:${(server.address() as AddressInfo).port}/predict`);
});
