import { expect, test } from "vitest";
import { containedNote } from "../../src/workspace/notes.ts";

const note = (ended, report = {}) =>
  containedNote({
    command: "a && b 2>&1",
    network: false,
    inTrial: false,
    ...ended,
    report: { discarded: [], ownSockets: true, ...report },
  });

const exited = (code, output = "(no output)") => `${output}\n\nCommand exited with code ${code}`;

test.each([
  [{}, {}, /^\[Ran contained, with no network: only temporary files were kept\.\]$/],
  [{ failure: "1 test failed" }, {}, /kept\. If that is why it failed.*# outside/],
  [{ command: "python -m pytest --version; which ruff 2>&1", failure: exited(1, "pytest 8") }, {}, /kept\.\]$/],
  [{ command: "which ruff && ruff check", failure: exited(1) }, {}, /kept\.\]$/],
  [{ command: "make -n | grep lint", failure: exited(1) }, {}, /kept\.\]$/],
  [{ command: "ruff check", failure: exited(127, "ruff: command not found") }, {}, /kept\.\]$/],
  [{ command: "psql -l | grep app", failure: exited(1, "Connection refused") }, {}, /# outside/],
  [{ command: "which psql && psql -l", failure: exited(2, "Connection refused") }, {}, /# outside/],
  [{ command: "./ping-database", failure: exited(1) }, {}, /# outside/],
  [{ failure: "getaddrinfo EAI_AGAIN example.invalid" }, {}, /seems to need the network.*# outside/],
  [
    { failure: "listen EPERM: operation not permitted" },
    { ownSockets: false },
    /Unix sockets are closed.*# uncontained/,
  ],
  [{ failure: "listen EPERM", inTrial: true }, { ownSockets: false }, /even its own\.\]$/],
  [{ failure: "fatal: renaming 'src' failed: Invalid cross-device link", inTrial: true }, {}, /Use `mv`[^#]*$/],
  [{ failure: "EXDEV: cross-device link not permitted, rename 'a' -> 'b'" }, { ownSockets: false }, /Use `mv`[^#]*$/],
  [{ failure: "" }, { stoppedAt: 2 ** 33 }, /passed the limit of 8 GiB\.\]$/],
  [{ failure: "", inTrial: true }, { stoppedAt: 2 ** 29 }, /512 MiB\. `# new trial:` empties/],
  [{}, { discarded: ["/tmp/old"] }, /changes to \/tmp\/old were thrown away\.\]$/],
  [{ command: "node a.js & sleep 1; kill $!" }, {}, /kept\.\]$/],
  [{ command: "nohup node a.js &" }, {}, process.platform === "linux" ? /background jobs ended/ : /kept\.\]$/],
  [{}, { problem: "no room" }, /not known \(no room\)/],
])("%j with %j", (ended, report, expected) => {
  expect(note(ended, report)).toMatch(expected);
});
