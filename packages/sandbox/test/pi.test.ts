import { randomInt } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, extensionOf, needs, preparePi, spawnPi, startPi, startTui, until } from "../../../test/support/index.ts";
import { probeSandbox } from "../src/index.ts";
import { Host, hasBubblewrap, SETUPS } from "./host.ts";

/** Sleepers that try to outlive their command, and a count of those alive on the host. */
function sleepers() {
  const seconds = `600.${randomInt(1e9)}`;
  const isSleeper = (pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return {
    start: `sleep ${seconds} & setsid sleep ${seconds} >/dev/null 2>&1 &`,
    until: (count) => until(() => fs.readdirSync("/proc").filter(isSleeper).length === count),
  };
}

describe.runIf(hasBubblewrap).each(SETUPS.filter((setup) => !setup.uid))("Pi's bash tool, with $name", (setup) => {
  async function start() {
    const host = new Host(setup);
    const contain = (api) =>
      api.on("tool_call", async (event, { cwd }) => {
        const wrap = await (await probeSandbox(cwd)).prepare({ cwd, scratch: host.scratch });
        event.input.command = wrap(event.input.command);
      });
    return { host, pi: await startPi({ workspace: host, extensions: [contain] }) };
  }

  it("reports output and exit codes as it does uncontained", async () => {
    const commands = ["echo out; exit 3", "echo error >&2", "true\nno-such-program", "kill -TERM $$", "cat", "if"];
    const results = async (pi) => {
      const turn = await pi.prompt("Go", ...commands.map((command) => call("bash", { command })), "Done");
      await pi.stop();
      return turn.toolResults.map(({ text, isError }) => ({ text, isError }));
    };
    const bare = await results(await startPi());
    expect(bare[0]).toEqual({ text: expect.stringMatching(/^out.*code 3/s), isError: true });
    expect(await results((await start()).pi)).toEqual(bare);
  });

  it("streams output, shows the model's own command, and ends background processes with it", async () => {
    const [{ host, pi }, background] = [await start(), sleepers()];
    const command = `${background.start} echo early; until [ -e "$TMPDIR/go" ]; do sleep 0.02; done; echo late`;
    const turn = pi.prompt("Go", call("bash", { command }), "Done");
    await until(() => pi.events.some((event) => event.partialResult?.content[0]?.text === "early\n"));
    await background.until(2);
    fs.writeFileSync(join(host.scratch, "go"), "");
    const { toolResults, events } = await turn;
    expect(toolResults).toMatchObject([{ text: "early\nlate\n", isError: false }]);
    expect(events.find((event) => event.type === "tool_execution_start").args).toEqual({ command });
    await background.until(0);
  });

  it("ends every process at the timeout", async () => {
    const [{ pi }, background] = [await start(), sleepers()];
    const turn = await pi.prompt("Go", call("bash", { command: `${background.start} wait`, timeout: 1 }), "Done");
    expect(turn.toolResults[0].text).toMatch(/timed out/);
    await background.until(0);
  });

  it("ends every process on abort", async () => {
    const [{ pi }, background] = [await start(), sleepers()];
    await pi.script(call("bash", { command: `${background.start} wait` })).send("Go");
    await background.until(2);
    await pi.abort();
    expect(pi.toolResults[0].text).toMatch(/aborted/);
    await background.until(0);
  });
});

describe.runIf(hasBubblewrap)("/try", () => {
  const extensions = [extensionOf("sandbox")];

  it("shows the output as text, asks no model, and leaves nothing behind", async () => {
    const pi = await startPi({ extensions, settings: { shellCommandPrefix: "say() { printf $1; }" } });
    const before = pi.snapshot();
    const turn = await pi.prompt("/try rm -r src; ls; say '\\140\\140\\140\\033]0;title\\007\\033[31mred'; exit 4");
    expect(pi.entries("sandbox-try")[0].content).toMatch(
      /^````\n\$ rm -r src.*\nREADME.md\n```red\n\nCommand exited with code 4\n````\nRan contained/,
    );
    expect([turn.requests, turn.errors, pi.widgets]).toEqual([[], [], {}]);
    expect(pi.snapshot()).toEqual(before);
    expect(fs.readdirSync(pi.workspace.tmp)).toEqual(["jiti"]);
  });

  it("explains itself, and runs nothing without a sandbox", async () => {
    const host = new Host();
    host.fakeBubblewrap("exit 1");
    const pi = await startPi({ workspace: host, extensions });
    await pi.prompt("/try");
    await pi.prompt("/try touch new");
    expect(pi.notifications.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^Usage/),
      expect.stringMatching(/^Not run.*bubblewrap does not work/),
    ]);
    expect(pi.read("new")).toBeUndefined();
  });

  it("prints the output and fails with the command in print mode", async () => {
    const pi = await preparePi({ extensions });
    expect(await pi.print("/try echo hello; false")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^hello/),
    });
  });

  it("leaves no process when Pi is killed", async () => {
    const [pi, background] = [await spawnPi({ extensions }), sleepers()];
    pi.send(`/try ${background.start} wait`).catch(() => {});
    await background.until(2);
    await pi.kill();
    await background.until(0);
  });

  it.runIf(needs("tmux"))("streams in the terminal, and stops on Escape", async () => {
    const [tui, background] = [await startTui(await preparePi({ extensions })), sleepers()];
    await tui.submit(`/try ${background.start} echo $((6 * 7))nd; wait`);
    await tui.waitFor(/42nd/);
    await background.until(2);
    await tui.keys("Escape");
    await tui.waitFor(/Command aborted/);
    await background.until(0);
  });
});
