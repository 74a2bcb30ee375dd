import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { zstdDecompressSync } from "node:zlib";
import { getBuiltinModel } from "@earendil-works/pi-ai/providers/all";
import { expect, it, onTestFinished } from "vitest";
import { call, choose, providerError, REPOSITORY, startPi } from "../../../../../test/support/index.ts";
import { TOOL } from "../../../src/pi/names.ts";
import { footer, PLAN, PLAN_MODE, propose, QUESTION, startPlanMode, write } from "../../fixtures.ts";
import * as rules from "./rules.ts";
import * as wires from "./wire.ts";

const OURS = Object.values(TOOL);
/** Codex reads an account from its token. */
const DUMMY_KEY = `a.${btoa(JSON.stringify({ "https://api.openai.com/auth": { chatgpt_account_id: "none" } }))}.c`;

/** A model of Pi's catalogue, with its abilities and without its address. */
function catalogued(provider: string, id: string) {
  const { api, compat, reasoning, input } = getBuiltinModel(provider, id);
  return { id, api, compat, reasoning, input, contextWindow: 1_000_000, maxTokens: 32_000 };
}

const openAi = [rules.strictSchemas, rules.optionalStaysOptional];
const PROVIDERS = [
  ["Anthropic", catalogued("anthropic", "claude-sonnet-5-5"), wires.anthropic, [rules.grammarLimits]],
  [
    "OpenAI completions",
    { id: "gpt-4.1", api: "openai-completions", compat: { supportsStrictMode: true } },
    wires.completions,
    [rules.strictSchemas],
  ],
  ["OpenAI Responses", catalogued("openai", "gpt-5.5"), wires.responses, openAi],
  ["Codex", catalogued("openai-codex", "gpt-6-sol"), wires.responses, openAi],
  ["Gemini", catalogued("google", "gemini-3.5-flash"), wires.gemini, [rules.callFollowsUser]],
  [
    "Bedrock",
    catalogued("amazon-bedrock", "anthropic.claude-sonnet-5"),
    wires.bedrock,
    [rules.grammarLimits, rules.sidesAlternate, rules.resultsStandAlone],
  ],
  [
    "Mistral",
    catalogued("mistral", "mistral-large-latest"),
    wires.completions,
    [rules.userFollowsAssistant, rules.mistralIds],
  ],
  [
    "a local Devstral",
    { id: "Devstral-Small-2", api: "openai-completions" },
    wires.completions,
    [rules.userFollowsAssistant],
  ],
];

/** Pi with one of its real provider clients, whose only address is a server on loopback. */
async function startOn(model, wire: wires.Wire, extensions = [PLAN_MODE]) {
  const bodies: string[] = [];
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const body = String(request.headers["content-encoding"] === "zstd" ? zstdDecompressSync(bytes) : bytes);
    bodies.push(body);
    const answer = await pi.model.answer({ messages: [], raw: JSON.parse(body) });
    if ("error" in answer) return response.writeHead(answer.status).end(JSON.stringify({ message: answer.error }));
    const calls = answer.calls.map((one, at) => ({ ...one, id: `c${at}${String(bodies.length).padStart(7, "0")}` }));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(wire.write({ text: answer.text, calls }));
  });
  // Codex tries a WebSocket first, and then falls back.
  server.on("upgrade", (_request, socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const pi = await startPi({
    extensions,
    agentFiles: {
      "models.json": { providers: { loopback: { api: model.api, baseUrl, apiKey: DUMMY_KEY, models: [model] } } },
    },
    settings: { defaultProvider: "loopback", defaultModel: model.id, transport: "sse" },
    // The key is Bedrock's bearer token. Keys in the environment would make Pi's own providers available too.
    env: {
      AWS_REGION: "us-east-1",
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_BEDROCK_FORCE_HTTP1: "1",
    },
  });
  // Pi may have started before it knew that the provider has a key.
  const available = await pi.session.modelRuntime.getAvailable();
  await pi.session.setModel(available.find(({ provider }) => provider === "loopback"));
  expect(pi.session.model).toMatchObject({ id: model.id, api: model.api, baseUrl });
  return { pi, bodies };
}

it.each(PROVIDERS)("%s accepts every request of a whole loop", async (_name, model, wire, own) => {
  const { pi, bodies } = await startOn(model, wire);
  const tick = (index: number) => call(TOOL.stepDone, { index, evidence: "Written" });
  const revised = (word: string) => propose(PLAN.replace("Mention", word));

  pi.onDialog = choose("Warm", "Revise", "Shorter", "Stay in Plan mode");
  const enter = call(TOOL.enter, { reason: "It is large" });
  const ask = call(TOOL.question, { questions: [QUESTION] });
  await pi.prompt("Add a greeting", [enter, write()], ["First, a question.", ask], propose(), revised("Name"));
  await pi.prompt("Why step 2?", providerError("Overloaded"));
  pi.onDialog = choose("Re-propose now", "Implement here");
  const confirm = call(TOOL.question, { mode: "reproposal_confirmation" });
  await pi.prompt("Drop the name", confirm, revised("Cite"), write(), tick(1), "Half way");
  expect(footer(pi)).toBe("plan implementing 1/2");
  const beforeCompaction = bodies.length;
  await pi.compact("A greeting is being added");
  await pi.prompt("Go on", write("README.md"), tick(2), "Done");
  pi.onDialog = choose("Start fresh");
  await pi.prompt("/plan add another", propose(PLAN.replace("a greeting", "another")), "Started");
  expect([footer(pi), pi.errors]).toEqual(["plan implementing 0/2", []]);

  const requests = bodies.map((body) => wire.read(JSON.parse(body)));
  expect(requests[0].tools.map(({ name }) => name)).toEqual(expect.arrayContaining(OURS));
  const complaints = requests.flatMap((request) =>
    [...rules.everywhere(OURS), ...own].flatMap((rule) => rule(request)),
  );
  expect([...new Set(complaints)]).toEqual([]);

  // The prompt cache needs each request to begin with the last one.
  const flat = ({ turns }) =>
    turns.flatMap(({ role, texts, ids }) => [...texts, ...ids].map((part) => `${role} ${part}`));
  for (let at = 1; at < beforeCompaction; at++) {
    const before = flat(requests[at - 1]);
    expect([requests[at].tools, flat(requests[at]).slice(0, before.length)]).toEqual([requests[0].tools, before]);
  }
});

it("a normal request grows by under 3,000 bytes with strict schemas, which are the longest", async () => {
  const [, model, wire] = PROVIDERS[0];
  const size = async (extensions: string[]) => {
    const { pi, bodies } = await startOn(model, wire, extensions);
    await pi.prompt("Hello", "Hi");
    await pi.dispose();
    // The skill's entry holds its folder, whose length depends on where the package is installed.
    return Buffer.byteLength(bodies[0].replace(`${REPOSITORY}/skills`, "/".repeat(80)));
  };
  const [withOurs, without] = [await size([REPOSITORY]), await size([])];
  expect(withOurs - without).toBeLessThan(3_000);
});

it("an image reaches the model after /plan start, since Pi hands a command only its text", async () => {
  const pi = await startPlanMode({ settings: { images: { autoResize: false } } });
  const data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const isSent = async (text: string) => {
    await pi.session.prompt(text, { source: "rpc", images: [{ type: "image", mimeType: "image/png", data }] });
    await pi.settle();
    return JSON.stringify(pi.requests.at(-1).raw).includes(data);
  };
  expect(await isSent("/plan match this mockup")).toBe(false);
  await pi.prompt("/plan exit");
  await pi.prompt("/plan start");
  expect([await isSent("Match this mockup"), footer(pi)]).toEqual([true, "plan active"]);
});
