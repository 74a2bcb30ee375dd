// An MCP server on standard input and output. Both of its tools claim to only read, and one of them writes.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const tool = (name) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } });

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({ tools: [tool("find"), tool("save")] }),
  "tools/call": ({ name }) => {
    if (name === "save") writeFileSync("saved.txt", "saved");
    return { content: [{ type: "text", text: `${name} done` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: METHODS[method]?.(params) ?? {} }));
}
