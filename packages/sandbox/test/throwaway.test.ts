import * as fs from "node:fs";
import { describe, expect, it } from "vitest";
import { storeOf } from "../src/internal.ts";
import { COPIES, Host, hasBubblewrap, SETUPS } from "./host.ts";

const BARE = { name: "no sandbox", bare: true };
const files = {
  ".gitignore": ".env\n",
  "lib/deep/only.js": "only\n",
  "lib/kept.js": "kept\n",
  "was-file": "",
  "one/old": "",
};
const SERVE = `node -e 'const server = http.createServer((_, answer) => answer.end("served")).listen(0, "127.0.0.1", async () => {
  console.log(await (await fetch("http://127.0.0.1:" + server.address().port)).text()); process.exit() })'`;

describe.each([BARE, ...(hasBubblewrap ? [SETUPS[0], SETUPS.at(-1), ...COPIES] : [])])(
  "a throw-away place, with $name",
  (setup) => {
    it("is the project with files laid over it, changes nothing, and forgets all when it is opened again", async () => {
      const host = new Host(setup, { files });
      host.write({ ".env": "secret\n" });
      const before = host.disk();
      const seen = await host.take({
        opened: {
          open: [
            ["src/app.js", "laid\n"],
            ["lib/deep/only.js"],
            ["was-file"],
            ["one/old"],
            ["one/renamed", "x"],
            ["was-file/run", "#!/bin/sh\necho ran\n", "executable"],
            ["link", `${host.cwd}/README.md`, "symlink"],
          ],
        },
        first: {
          approved: `set -e; pwd; cat ${host.cwd}/src/app.js .env; ls lib; ls one; was-file/run; test src/app.js -nt README.md
          echo more >>link; rm lib/kept.js; touch new ~/new; git commit -qam Tried; ${SERVE}`,
        },
        second: { approved: "cat README.md" },
        reopened: { open: [] },
        third: {
          approved:
            "cat src/app.js README.md lib/*.js lib/deep/*; git status --porcelain; git log --format=%s; ls ~/new",
        },
        outside: { open: [["../beside", "x"]] },
      });
      expect([seen.opened, seen.first.stderr, seen.first.status]).toEqual([undefined, "", 0]);
      expect(seen.first.stdout).toBe(`${host.cwd}\nlaid\nsecret\nkept.js\nrenamed\nran\nserved\n`);
      expect(seen.second.stdout).toBe("# Sample\nmore\n");
      expect(seen.third.stdout).toBe("export const answer = 41;\n# Sample\nkept\nonly\nStart\n");
      expect(seen.outside).toMatch(/outside the project/);
      expect(host.disk()).toEqual(before);
      expect(fs.statSync(storeOf(host.scratch)).mode & 0o777).toBe(0o700);
    });
  },
);

it("is refused over the limit, and leaves no file behind", async () => {
  const host = new Host(BARE);
  const { opened } = await host.take({ opened: { open: [] } }, { limits: { copied: 1000 } });
  expect(opened).toMatch(/cannot be copied: it is over the limit/);
  expect(fs.readdirSync(storeOf(host.scratch))).toEqual([]);
});
