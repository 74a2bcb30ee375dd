import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { needs, until, writeFiles } from "../../../test/support/index.ts";
import { Host, hasBubblewrap, SETUPS } from "./host.ts";

async function listen(address) {
  const seen = { connections: 0 };
  const server = createServer((socket) => {
    seen.connections++;
    socket.end();
  });
  await once(server.listen(address), "listening");
  onTestFinished(() => void server.close());
  return Object.assign(seen, { port: server.address().port });
}

const connect = (target) =>
  `node -e 'net.connect(${JSON.stringify(target)}).on("connect", () => console.log("connected")).on("error", (e) => console.log(e.code))'`;

describe.runIf(hasBubblewrap).each(SETUPS)("with $name", (setup) => {
  it("lets writes to the project, home and /tmp succeed, then forgets them", async () => {
    const host = new Host(setup);
    const inTmp = `/tmp/${basename(host.root)}.txt`;
    const before = host.disk();
    const result = await host.run(`set -e
      echo changed >README.md; rm -r src; chmod 700 .; git add -A; git commit -qm Gone
      mkdir -p ~/.cache/tool; echo cached >~/.cache/tool/entry; echo >>~/.gitconfig; echo temporary >${inTmp}
      cat README.md ~/.cache/tool/entry ${inTmp}; git log -1 --format=%s; id -u; grep CapEff /proc/self/status`);
    const uid = setup.uid ?? process.getuid();
    expect(result).toEqual({
      level: "overlay",
      status: 0,
      stdout: `changed\ncached\ntemporary\nGone\n${uid}\nCapEff:\t0000000000000000\n`,
      stderr: "",
    });
    expect(host.disk()).toEqual(before);
    expect(fs.existsSync(inTmp)).toBe(false);
  });

  it("keeps what is written to scratch, but nothing written through a link in it", async () => {
    const host = new Host(setup);
    const before = host.disk();
    await host.run(`cd "$TMPDIR"; echo kept >note
      ln -s ${host.cwd} project; ln -s ~/.gitconfig config; ln ${host.cwd}/README.md hard; mkdir locked`);
    expect(fs.existsSync(join(host.scratch, "hard"))).toBe(false);
    // As `git clone` or `cp -l` would leave it, had the user let one run uncontained.
    fs.linkSync(join(host.cwd, "README.md"), join(host.scratch, "locked/hard"));
    fs.chmodSync(join(host.scratch, "locked"), 0);
    const result = await host.run(`cd "$TMPDIR"; chmod 700 locked
      echo x >project/new; echo x >config; echo more >>locked/hard; chmod 600 locked/hard; cat note locked/hard`);
    expect(result.stdout).toBe("kept\n# Sample\nmore\n");
    expect(host.disk()).toEqual(before);
  });

  it("reaches no port, socket, pipe or process of the host", async () => {
    const host = new Host(setup);
    fs.mkdirSync(host.scratch);
    // Scratch is the one real folder, so there only a mask stands in the way.
    const [path, abstract] = [join(host.scratch, "s"), `\0${basename(host.root)}`];
    const servers = await Promise.all([{ host: "127.0.0.1", port: 0 }, { path }, { path: abstract }].map(listen));
    const sleeper = spawn("sleep", ["600"], { uid: setup.uid });
    onTestFinished(() => void sleeper.kill("SIGKILL"));
    execFileSync("mkfifo", [join(host.cwd, "pipe")]);
    const pipe = fs.openSync(join(host.cwd, "pipe"), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    onTestFinished(() => fs.closeSync(pipe));

    const targets = [{ host: "127.0.0.1", port: servers[0].port }, { path }, { path: abstract }];
    const result = await host.run(`${targets.map(connect).join("\n")}
      echo x 1<>pipe; kill ${sleeper.pid} || echo unseen`);
    expect(result.stdout).toBe("ECONNREFUSED\nECONNREFUSED\nECONNREFUSED\nunseen\n");
    expect(servers.map((server) => server.connections)).toEqual([0, 0, 0]);
    expect(fs.readSync(pipe, Buffer.alloc(1))).toBe(0);
    expect([sleeper.exitCode, sleeper.signalCode]).toEqual([null, null]);
  });

  it("has sockets of its own, and reaches none of the host's wherever and whenever they are opened", async () => {
    const host = new Host(setup);
    // Our folders stand in for the system's: a daemon's, a service's and a settings folder.
    const srv = import.meta.dirname.startsWith("/srv/") ? "/media" : "/srv";
    writeFiles(host.root, { "run/bin/tool": "#!/bin/sh\necho tool", "srv/db/.keep": "", "local/.keep": "" });
    fs.chmodSync(join(host.root, "run/bin/tool"), 0o755);
    host.env.PATH += ":/run/bin";
    fs.mkdirSync(host.scratch);
    const servers = await Promise.all(
      ["run/s", "srv/db/s", "local/s"].map((name) => listen({ path: join(host.root, name) })),
    );
    const own = `node -e 'net.createServer((s) => s.end()).listen("own", () => net.connect("own", () => process.exit(console.log("own"))))'`;
    const running = host.run(
      `tool; ${own}; touch $TMPDIR/begun; until [ -e $TMPDIR/go ]; do sleep 0.02; done
      ${["/run/s", `${srv}/db/s`, "/usr/local/share/s", `${srv}/late`].map((path) => connect({ path })).join("\n")}`,
      {
        mounts: `mount --bind ../run /run; mount --bind ../srv ${srv}; mount --bind ../local /usr/local/share; mount --bind ../local/s /usr/local/share/s`,
      },
    );
    const endedEarly = running.then((result) => expect.unreachable(JSON.stringify(result)));
    await Promise.race([endedEarly, until(() => fs.existsSync(join(host.scratch, "begun")))]);
    servers.push(await listen({ path: join(host.root, "srv/late"), writableAll: true }));
    fs.writeFileSync(join(host.scratch, "go"), "");
    expect((await running).stdout).toMatch(/^tool\nown\nENOENT\n(ECONNREFUSED\n){3}$/);
    expect(servers.map((server) => server.connections)).toEqual([0, 0, 0, 0]);
  });

  it("allows the network on request, and still throws writes away", async () => {
    const host = new Host(setup);
    const server = await listen({ host: "127.0.0.1", port: 0 });
    const before = host.disk();
    const result = await host.run(
      `touch new && ${connect({ host: "127.0.0.1", port: server.port })}; ${connect({ path: "none" })}`,
      {
        network: true,
      },
    );
    expect([result.stdout, server.connections]).toEqual(["connected\nEPERM\n", 1]);
    expect(host.disk()).toEqual(before);
  });

  it("covers the whole worktree and its git data from a directory below, whatever they are called", async () => {
    const host = new Host(setup);
    const tree = join(host.root, `a, b:c \\ 'd' "é" $x`);
    host.git("worktree", "add", "--quiet", "-b", "side", tree);
    const before = host.disk();
    // A mount in /tmp rules out its overlay, which would otherwise cover the main repository too.
    const result = await host.run("echo x >../README.md && git commit -qam Side && git log -1 --format=%s && pwd", {
      cwd: join(tree, "src"),
      mounts: `mount --bind ${host.bin} ${host.bin}`,
    });
    expect(result).toMatchObject({ level: "overlay", stdout: `Side\n${tree}/src\n` });
    expect(host.disk()).toEqual(before);
  });

  it("works with volumes mounted inside the project and the home directory", async () => {
    const host = new Host(setup, { files: { "node_modules/.keep": "" } });
    writeFiles(host.root, { "volume/lib.js": "library\n", "home/drive/.keep": "", "home/.npm/.keep": "" });
    fs.symlinkSync("README.md", join(host.cwd, "alias"));
    const before = host.disk();
    const result = await host.run(
      "cat alias node_modules/lib.js && mkdir dist && touch node_modules/.cache src/app.js ~/.npm/log /tmp/x",
      { mounts: "mount --bind ../volume node_modules; mount --bind ../volume ~/drive" },
    );
    expect(result).toMatchObject({ level: "overlay", status: 0, stdout: "# Sample\nlibrary\n", stderr: "" });
    expect(host.disk()).toEqual(before);
  });
});

describe.runIf(hasBubblewrap)("inside the sandbox", () => {
  it("a server and its client can talk over loopback", async () => {
    const result = await new Host().run(`node -e '
      const server = http.createServer((_, response) => response.end("hello")).listen(0, "127.0.0.1", async () => {
        console.log(await (await fetch("http://127.0.0.1:" + server.address().port)).text()); process.exit();
      })'`);
    expect(result.stdout).toBe("hello\n");
  });

  it.runIf(needs("python3"))(
    "with the network, stream pairs work, and datagram pairs, which can address a host socket, do not",
    async () => {
      const result = await new Host().run(
        `for kind in STREAM SEQPACKET DGRAM RAW; do
      python3 -c "import socket; socket.socketpair(type=socket.SOCK_$kind)" 2>/dev/null && echo $kind; done`,
        { network: true },
      );
      expect(result.stdout).toBe("STREAM\nSEQPACKET\n");
    },
  );

  it("a cache moved out of home by a variable or a link is writable, and the rest of the disk is not", async () => {
    const host = new Host();
    // /dev/shm is outside /tmp, and so outside every other overlay.
    const elsewhere = fs.mkdtempSync("/dev/shm/pi-plan-test-");
    onTestFinished(() => fs.rmSync(elsewhere, { recursive: true }));
    writeFiles(elsewhere, { "cargo/old": "", "cache/old": "" });
    host.env.CARGO_HOME = join(elsewhere, "cargo");
    fs.symlinkSync(join(elsewhere, "cache"), join(host.home, ".cache"));
    const result = await host.run("rm $CARGO_HOME/old ~/.cache/old && findmnt -no OPTIONS / | cut -d, -f1");
    expect(result.stdout).toBe("ro\n");
    expect(fs.readdirSync(elsewhere, { recursive: true }).sort()).toEqual(["cache", "cache/old", "cargo", "cargo/old"]);
  });

  it("the user's shell runs the command, even one without bash's syntax", async () => {
    const result = await new Host().run('echo "$0"; touch new', { shell: "/bin/sh" });
    expect(result).toMatchObject({ status: 0, stdout: "/bin/sh\n" });
  });
});

describe.runIf(hasBubblewrap && needs("socat", "rg"))("the macOS adapter, on its library's Linux back end", () => {
  it("leaves only scratch writable, the library's own log folders included", async () => {
    const host = new Host();
    writeFiles(host.home, { ".npm/_logs/old": "", ".claude/debug/old": "" });
    const before = host.disk();
    const result = await host.run(
      `for file in new ~/new ~/.npm/_logs/new ~/.claude/debug/new "$TMPDIR/new"; do echo "it's" >$file; done
      cat README.md; exit 7`,
      { runtime: true },
    );
    expect(result).toMatchObject({ level: "read-only", status: 7, stdout: "# Sample\n" });
    expect(host.read(join(host.scratch, "new"))).toBe("it's\n");
    expect(host.disk()).toEqual(before);
  });

  it("has an mktemp that follows TMPDIR, as macOS's does only when given a template", async () => {
    const host = new Host();
    fs.writeFileSync(join(host.bin, "mktemp"), '#!/bin/sh\necho "$@"', { mode: 0o755 });
    const result = await host.run("set -u; IFS=:; mktemp; mktemp -d -q -t job; mktemp -d a.XXX; mktemp -p .", {
      runtime: true,
    });
    const template = (name) => `${host.scratch}/${name}.XXXXXXXXXX`;
    expect(result.stdout).toBe(`${template("tmp")}\n-dq ${template("job")}\n-d a.XXX\n-p .\n`);
  });

  it.each([false, true])("asks Seatbelt for trustd and the network only with network: %s", (network) => {
    const host = new Host();
    const script = `Object.defineProperty(process, "platform", { value: "darwin" });
      const [, module, scratch, network] = process.argv;
      const request = { scratch, network: network === "true", launcher: ["true"], temporary: ["/tmp/new", "/tmp/*"] };
      import(module).then(({ sandboxRuntime }) => sandboxRuntime()(request)).then(({ line }) => console.log(line));`;
    const args = ["-e", script, join(import.meta.dirname, "../src/seatbelt.ts"), host.scratch, `${network}`];
    const profile = execFileSync(host.node, args, { env: host.env, encoding: "utf8" });
    const has = (text) => profile.includes(text);
    expect(["com.apple.FSEvents", "com.apple.ocspd", 'ip "localhost:*"'].map(has)).toEqual([true, network, false]);
    expect(has(`(allow network-bind (local unix-socket (subpath "${host.scratch}")))`)).toBe(!network);
    expect(["sandbox-exec", "com.apple.trustd.agent", "(allow network*)", "/tmp/new"].map(has)).toEqual([
      true,
      network,
      network,
      true,
    ]);
  });

  it.each([false, true])("with network: %s, connects accordingly and still cannot write", async (network) => {
    const host = new Host();
    const server = await listen({ host: "127.0.0.1", port: 0 });
    await host.run(`touch new; ${connect({ host: "127.0.0.1", port: server.port })}`, { runtime: true, network });
    expect([server.connections, host.read("new")]).toEqual([Number(network), undefined]);
  });
});
