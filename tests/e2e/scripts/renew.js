// node renew.js URL BATCH_ID TOKEN...
// Runs the client of docs/clients.md, whose `currentToken` gives the next token at each call.
import { readFileSync } from "node:fs";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const [url, id, ...tokens] = process.argv.slice(2);
const manual = readFileSync(new URL("../../../docs/clients.md", import.meta.url), "utf8");
const example = /```js\nimport .*\n([^`]|`(?!``))*/.exec(manual)[0].split("\n").slice(2).join("\n");
const given = {
  createClient: (options) => createClient({ ...options, url, webSocketImpl: WebSocket }),
  currentToken: async () => tokens.shift(),
  render: (batch) => console.log(batch.status, tokens.length),
  id,
};
const AsyncFunction = (async () => {}).constructor;
await new AsyncFunction(...Object.keys(given), example)(...Object.values(given));
