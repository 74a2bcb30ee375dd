import { describe, expect, it } from "vitest";
import { needs } from "../../../test/support/index.ts";
import { Host, hasBubblewrap, SETUPS } from "./host.ts";
import { env, installPackages, SAMPLES } from "./samples.ts";

// The umbrella's tests run the same samples through Pi, with the installed bubblewrap.
describe.runIf(hasBubblewrap).each(SETUPS.filter((setup) => setup.old && !setup.uid))("with $name", (setup) => {
  for (const sample of SAMPLES) {
    it.runIf(needs(...(sample.needs ?? [])))(`${sample.command} passes and changes nothing`, async () => {
      const host = new Host(setup, { files: sample.files, env });
      installPackages(host.cwd);
      const before = host.disk();
      const result = await host.run(sample.command);
      expect(result, result.stderr).toMatchObject({ status: 0, stdout: expect.stringMatching(sample.prints) });
      expect(host.disk()).toEqual(before);
    });
  }
});
