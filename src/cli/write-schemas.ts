// Run by the build: writes the JSON Schemas that editors use.
import { mkdirSync, writeFileSync } from "node:fs";
import { jsonSchemas } from "../content/internal.js";
import { shipped } from "./paths.js";

mkdirSync(shipped("dist/schemas"), { recursive: true });
for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(shipped(`dist/schemas/${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
