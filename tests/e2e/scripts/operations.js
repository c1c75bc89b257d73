// node operations.js MODULE...
// Prints the exports of the console's operation modules, as a JSON object by path.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";

// No package.json marks the console's files as modules, and Node 20 does not tell by itself.
async function asModuleUrl(path) {
  let source = await readFile(path, "utf8");
  for (const [statement, file] of source.matchAll(/from "(\.\/.+)";/g))
    source = source.replace(statement, `from "${await asModuleUrl(join(dirname(path), file))}";`);
  return `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
}

const load = async (path) => [path, await import(await asModuleUrl(path))];
console.log(JSON.stringify(Object.fromEntries(await Promise.all(process.argv.slice(2).map(load)))));
