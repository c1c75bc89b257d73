// node generate-types.js SCHEMA OUTPUT < OPERATIONS
// Writes the console's types. OPERATIONS is what operations.js prints.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { codegen } from "@graphql-codegen/core";
import * as operationsPlugin from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";

const [schemaPath, filename] = process.argv.slice(2);

// Each type is named after the constant that holds its operation.
const operations = await json(process.stdin);
const documents = Object.entries(operations).map(([name, text]) => ({
  location: name,
  document: parse(text.replace(/(?<=^\w+ )\w+/, name)),
}));

const types = await codegen({
  filename,
  schema: parse(await readFile(schemaPath, "utf8")),
  documents,
  plugins: [{ operations: {} }],
  pluginMap: { operations: operationsPlugin },
  config: {
    namingConvention: "keep",
    omitOperationSuffix: true,
    extractAllFieldsToTypesCompact: true,
    strictScalars: true,
    scalars: { Date: "string", DateTime: "string", Decimal: "string", JSON: "unknown" },
  },
});
const entries = Object.keys(operations).map((name) => `  ${name}: Operation<${name}>;`);
const index = `
export type Operation<Data> = string & { data?: Data };
export type Operations = {\n${entries.join("\n")}\n};
`;
await mkdir(dirname(filename), { recursive: true });
await writeFile(filename, types + index);
