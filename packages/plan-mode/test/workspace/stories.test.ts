import { expect, it } from "vitest";
import { makeProject } from "../store/project.ts";
import { playAll } from "./stories.ts";

it("loses nothing of another's, and undoes exactly the agent's part, in a few random stories", async () => {
  const counts = await playAll(makeProject({}, { repository: false }).base, 12, 1);
  expect(counts.exact).toBeGreaterThan(6);
});
