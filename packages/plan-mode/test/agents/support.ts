import type { Activity, InProcessPi } from "../../../../test/support/index.ts";

export const candidate = (modelId: string, thinkingLevel?: string, provider = "scripted") => ({
  provider,
  modelId,
  thinkingLevel,
});

export const profile = (plan: string, build: string) => {
  const side = (setting: string) => ({ id: `scripted/${setting.split(":")[0]}`, effort: setting.split(":")[1] });
  return { plan: side(plan), build: side(build) };
};

/** `model:level` of each request. */
export const used = ({ requests }: Pick<Activity, "requests">) =>
  requests.map(({ model, thinking }) => `${model}:${thinking}`);

export const sessionModel = ({ session }: InProcessPi) => `${session.model?.id}:${session.thinkingLevel}`;

/** For `agentFiles`: a provider whose key comes from a shell command, or that has none. No request is made to it. */
export const providerWithKey = (command?: string) => ({
  "models.json": {
    providers: {
      vault: {
        api: "openai-completions",
        baseUrl: "http://127.0.0.1:1/v1",
        apiKey: command && `!${command}`,
        models: [{ id: "locked" }],
      },
    },
  },
});

/** A reply that the test lets go of, and a way to know that it was asked for. */
export function heldReply(text: string) {
  const [asked, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const reply = async () => {
    asked.resolve();
    await released.promise;
    return text;
  };
  return { reply, asked: asked.promise, release: released.resolve };
}
