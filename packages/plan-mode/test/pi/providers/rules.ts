// What providers refuse. Each rule returns its complaints about one request.

import type { Turn, Wire } from "./wire.ts";

type Request = ReturnType<Wire["read"]>;
export type Rule = (request: Request) => string[];

const when = (broken: boolean, complaint: string) => (broken ? [complaint] : []);
const spoken = (turns: Turn[]) => turns.filter(({ role }) => role !== "system");

/** A rule about each turn and the one before it. */
const pairs =
  (broken: (before: Turn, turn: Turn) => boolean): Rule =>
  ({ turns }) =>
    spoken(turns).flatMap((turn, at, all) =>
      when(
        at > 0 && broken(all[at - 1], turn),
        `${turn.role} after ${all[at - 1]?.role}: ${turn.texts[0]?.slice(0, 40)}`,
      ),
    );

const nodesOf = (schema) => [
  schema,
  ...[
    ...Object.values(schema.properties ?? {}),
    ...(schema.anyOf ?? []),
    ...(schema.items ? [schema.items] : []),
  ].flatMap(nodesOf),
];
const optionalIn = (node) => Object.keys(node.properties ?? {}).filter((name) => !node.required?.includes(name));

/** The keywords that all of them take, in strict mode too. */
const KEYWORDS = ["type", "description", "properties", "required", "additionalProperties", "items", "enum", "anyOf"];

export const everywhere = (ours: readonly string[]): Rule[] => [
  ({ turns }) => when(spoken(turns)[0].role !== "user", "the user does not begin"),
  ({ turns }) => when(spoken(turns).at(-1).role === "assistant", "the assistant has the last turn"),
  ({ turns }) =>
    spoken(turns).flatMap(({ role, texts, ids }) =>
      when(
        role === "user"
          ? texts.length === 0 || texts.some((text) => !text.trim())
          : ids.length === 0 && !texts.join("").trim(),
        `a blank ${role} text`,
      ),
    ),
  ({ turns }) => {
    const open: string[] = [];
    const complaints = spoken(turns).flatMap(({ role, ids }) => {
      if (role === "assistant") open.push(...ids);
      if (role !== "tool") return when(role === "user" && open.length > 0, "a message between a call and its result");
      return ids.flatMap((id) => when(!open.includes(id) || !open.splice(open.indexOf(id), 1), `no call for ${id}`));
    });
    return [...complaints, ...when(open.length > 0, "a call with no result")];
  },
  ({ tools }) =>
    tools
      .filter(({ name }) => ours.includes(name))
      .flatMap(({ name, schema }) => [
        ...when(!/^[a-zA-Z][\w-]{0,63}$/.test(name), `the name ${name}`),
        ...when(schema.type !== "object" || "anyOf" in schema, `${name} does not take a plain object`),
        ...nodesOf(schema).flatMap((node) => [
          ...Object.keys(node).flatMap((keyword) => when(!KEYWORDS.includes(keyword), `${keyword} in ${name}`)),
          ...when(!node.type && !node.anyOf, `no type in ${name}`),
          ...when(node.type === "array" && !node.items, `no items in ${name}`),
          ...when(
            node.type === "object" && Object.keys(node.properties ?? {}).length === 0,
            `an empty object in ${name}`,
          ),
          ...when(
            node.enum?.some((value) => typeof value !== "string" || value === ""),
            `an enum in ${name}`,
          ),
        ]),
      ]),
];

/** OpenAI's strict mode: closed objects, every field required. */
export const strictSchemas: Rule = ({ tools }) =>
  tools
    .filter(({ strict }) => strict)
    .flatMap(({ name, schema }) =>
      nodesOf(schema).flatMap((node) =>
        when(
          node.type === "object" && (node.additionalProperties !== false || optionalIn(node).length > 0),
          `${name} is not strict`,
        ),
      ),
    );

/** Responses makes a schema strict unless told not to, and the model must then fill in what was optional. */
export const optionalStaysOptional: Rule = ({ tools }) =>
  tools.flatMap(({ name, schema, strict }) =>
    when(
      typeof strict !== "boolean" && nodesOf(schema ?? {}).flatMap(optionalIn).length > 0,
      `${name} has forced fields`,
    ),
  );

/** Anthropic compiles all strict tools into one grammar, within limits. */
export const grammarLimits: Rule = ({ tools }) => {
  const strict = tools.filter((tool) => tool.strict);
  const nodes = strict.flatMap(({ schema }) => nodesOf(schema));
  return [
    ...when(strict.length > 20, "over 20 strict tools"),
    ...when(nodes.flatMap(optionalIn).length > 24, "over 24 optional fields"),
    ...when(nodes.filter((node) => node.anyOf || Array.isArray(node.type)).length > 16, "over 16 unions"),
    ...when(
      nodes.some((node) => node.type === "object" && node.additionalProperties !== false),
      "an open object",
    ),
  ];
};

/** Gemini: a call comes straight after the user's turn or a result. */
export const callFollowsUser = pairs(
  (before, turn) => before.role === "assistant" && turn.role === "assistant" && turn.ids.length > 0,
);

/** Bedrock, where a result is the user's turn. */
export const sidesAlternate = pairs((before, turn) => (before.role === "assistant") === (turn.role === "assistant"));

/** Bedrock, for models other than Claude. */
export const resultsStandAlone: Rule = ({ turns }) =>
  when(
    turns.some(({ role, texts }) => role === "tool" && texts.length > 0),
    "text beside a tool result",
  );

/** Mistral's validator until April 2026, and chat templates that demand alternation. */
export const userFollowsAssistant = pairs((before, turn) => turn.role === "user" && before.role !== "assistant");

export const mistralIds: Rule = ({ turns }) =>
  turns.flatMap(({ ids }) => ids.flatMap((id) => when(!/^[a-zA-Z0-9]{9}$/.test(id), `the id ${id}`)));
