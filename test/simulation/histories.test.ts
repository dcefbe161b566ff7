import { sumBy } from "es-toolkit";
import { expect, test } from "vitest";
import { playHistory } from "./history";

/** Seeds that once failed. `npm run simulate -- 1 SEED` plays one alone. */
const regressions = [1021, 2441, 7280];

test("400 histories of faults keep every promise", async () => {
  const outcomes = [];
  for (const seed of [...regressions, ...Array.from({ length: 400 }, (_, index) => index + 1)]) {
    outcomes.push(
      await playHistory(seed).catch((cause) => Promise.reject(new Error(`Seed ${seed}: ${cause.message}`, { cause }))),
    );
  }
  // A simulation in which nothing goes wrong would pass too.
  for (const event of ["crashes", "rollbacks", "undos", "reindexes"])
    expect(
      sumBy(outcomes, (each) => each[event]),
      event,
    ).toBeGreaterThan(5);
});
