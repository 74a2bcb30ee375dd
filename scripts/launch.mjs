// Opens Pi with plan mode, passing any arguments on to it, or plays the demo.
import { spawnSync } from "node:child_process";
import { piCommand } from "../test/support/binary.ts";
import { REPOSITORY } from "../test/support/workspace.ts";
import { playInTerminal, playUnattended } from "./demo/play.ts";

const args = process.argv.slice(2);
const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;

function pi(piArgs, options) {
  const [program, ...first] = piCommand();
  return spawnSync(program, [...first, ...piArgs], { cwd: process.env.INIT_CWD, encoding: "utf8", ...options });
}

/** Pi is asked, since a model can come from a login, the environment, models.json or an extension. */
const hasNoModel = () => pi(["--list-models"]).stdout.includes("No models available");

if (args[0] === "--demo" || (args.length === 0 && !hasTerminal)) {
  await (hasTerminal ? playInTerminal() : playUnattended());
} else if (args.length === 0 && hasNoModel()) {
  await playInTerminal();
  console.log(
    "\nThat was the demo, because Pi has no model yet. Run `npm start -- --plan`, then /login, to add yours.",
  );
} else {
  process.exitCode = pi(["-e", REPOSITORY, ...args], { stdio: "inherit" }).status ?? 1;
}
