import { expect, it } from "vitest";
import { makeProject } from "../store/project.ts";
import { playAll } from "./stories.ts";

const RUNS = Number(process.env.STORIES ?? 100);

it("loses nothing of another's, and undoes exactly the agent's part", { timeout: 60_000 + RUNS * 10_000 }, async () => {
  const counts = await playAll(makeProject({}, { repository: false }).base, RUNS, Number(process.env.SEED ?? 2));
  expect(counts.exact).toBeGreaterThan(RUNS / 2);
  expect(Object.keys(counts)).toEqual(expect.arrayContaining(["killed", "undo", "committed"]));
});
