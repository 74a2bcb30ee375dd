import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { probeSandbox } from "../src/index.ts";
import { Host, hasBubblewrap } from "./host.ts";

it("names a directory that does not exist", async () => {
  expect(await probeSandbox("/no/such/place")).toEqual({
    level: "none",
    advice: expect.stringContaining("/no/such/place"),
  });
});

describe.runIf(hasBubblewrap)("the canary", () => {
  const dropping = (word) => `for a; do shift; [ "$a" = ${word} ] || set -- "$@" "$a"; done`;

  it.each([
    ["is refused by the kernel", "echo 'bwrap: No permissions' >&2; exit 1", /No permissions.*user namespaces/],
    ["runs nothing", "exit 0", /did not run/],
    ["contains nothing", 'while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done; shift; exec "$@"', /reached the disk/],
    ["leaves the network open", dropping("--unshare-net"), /connection reached the host/],
  ])("gives no sandbox, and leaves nothing behind, when bubblewrap %s", async (_, script, advice) => {
    const host = new Host();
    host.fakeBubblewrap(`[ "$1" = --help ] && echo --tmp-overlay && exit\n${script}`);
    const before = host.disk();
    expect(await host.run("true")).toEqual({ level: "none", advice: expect.stringMatching(advice) });
    expect(host.disk()).toEqual(before);
    expect(fs.readdirSync(host.tmp)).toEqual(["jiti"]);
  });

  it("says how to install bubblewrap, and ignores one that the project supplies", async () => {
    const host = new Host();
    fs.writeFileSync(join(host.cwd, "bwrap"), "#!/bin/sh\n: >ran", { mode: 0o755 });
    host.env.PATH = `.:${host.bin}:`;
    expect(await host.run("true")).toEqual({ level: "none", advice: expect.stringMatching(/not installed.*apt/) });
    expect(host.read("ran")).toBeUndefined();
  });

  it("falls back to read-only when no overlay can be mounted", async () => {
    const host = new Host();
    host.fakeBubblewrap(`[ "$1" = --help ] && echo --tmp-overlay && exit
      case "$*" in *--tmp-overlay*) echo "bwrap: No such device" >&2; exit 1; esac`);
    const before = host.disk();
    expect(await host.run('touch new ~/new; echo kept >"$TMPDIR/a"; cat "$TMPDIR/a" README.md')).toMatchObject({
      level: "read-only",
      advice: expect.stringContaining("No such device"),
      stdout: "kept\n# Sample\n",
      stderr: expect.stringContaining("Read-only file system"),
    });
    expect(host.disk()).toEqual(before);
  });

  it("forbids all Unix sockets, and says so, when one of the host's is in reach", async () => {
    const host = new Host();
    // Turns each mask into a mount that hides nothing.
    host.fakeBubblewrap(
      'a=("$@"); for i in "${!a[@]}"; do [ "${a[i]}" != /dev/null ] || a[i]=${a[i+1]}; done; set -- "${a[@]}"',
    );
    expect(
      await host.run(`node -e 'net.createServer().listen("s").on("error", (e) => console.log(e.code))'`),
    ).toMatchObject({
      level: "overlay",
      advice: expect.stringMatching(/^Commands cannot open Unix sockets.*reached the host/),
      stdout: "EPERM\n",
    });
  });

  it("uses a copy, and never memory, when the disk cannot take an overlay's writes", async () => {
    const host = new Host();
    host.fakeBubblewrap('case "$*" in *"--overlay "*) echo "bwrap: Invalid argument" >&2; exit 1; esac');
    const steps = { plain: { command: "touch new" }, full: { command: "head -c 3000000 /dev/zero >big; sleep 600" } };
    expect(await host.take(steps, { limits: { written: 2 ** 20 } })).toMatchObject({
      level: "read-only",
      advice: expect.stringMatching(/in a copy.*Invalid argument/),
      plain: { status: 0, discarded: ["new"] },
      full: { stoppedAt: 2 ** 20 },
    });
  });

  it("keeps the project's overlay when only home cannot take one", async () => {
    const host = new Host();
    host.fakeBubblewrap('case "$* " in *" $HOME "*) echo "bwrap: Invalid argument" >&2; exit 1; esac');
    expect(await host.run("touch new")).toMatchObject({
      level: "overlay",
      advice: expect.stringMatching(/home directory.*Invalid argument/),
      status: 0,
    });
  });
});
