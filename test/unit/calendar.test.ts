import fc from "fast-check";
import { expect, test } from "vitest";
import { partitionsIn, periodAt, periodsIn } from "../../src/model/calendar";
import { match, render, timeOf } from "../../src/model/path-template";
import { isRetained } from "../../src/model/retention";

const dayMs = 86_400_000;
const zones = fc.constantFrom(
  "UTC",
  "America/New_York",
  "Asia/Kolkata",
  "Asia/Kathmandu",
  "America/Santiago",
  "America/Havana",
  "Europe/London",
);
/** Around the changes of the clocks in 2026. */
const times = fc
  .tuple(fc.constantFrom("03-08", "03-29", "04-05", "09-06", "10-25", "11-01"), fc.integer({ min: -dayMs, max: dayMs }))
  .map(([day, offset]) => Date.parse(`2026-${day}`) + offset);
const check = (property) => fc.assert(property, { seed: 1, numRuns: 300 });

test("periods tile time, and are the same from wherever they are counted", () => {
  check(
    fc.property(zones, fc.constantFrom("hour", "day", "month"), times, (zone, periodSize, time) => {
      const calendar = { zone, periodSize };
      const periods = periodsIn(calendar, { start: time, end: time + 2 * dayMs });
      expect(periods.slice(1).map(({ start }) => start)).toEqual(periods.slice(0, -1).map(({ end }) => end));
      for (const period of periods.slice(0, 6)) {
        for (const inside of [period.start, period.start + 1_800_000, period.end - 1])
          expect(periodAt(calendar, inside)).toEqual(period);
      }
    }),
  );
});

test("no two partitions have one folder, and a folder names its partition", () => {
  const template = "y={yyyy}/{M}-{dd}T{H}";
  check(
    fc.property(zones, times, (zone, time) => {
      const partitions = partitionsIn({ zone, partitionSize: "hour" }, { start: time, end: time + dayMs });
      const folders = partitions.map(({ start }) => render(template, start, zone));
      expect(new Set(folders).size).toBe(partitions.length);
      expect(folders.map((folder) => render(template, timeOf(match(template, folder), zone), zone))).toEqual(folders);
    }),
  );
});

test("retention: the first rule to match decides, loads by overlap and drops by containment", () => {
  const now = Date.UTC(2026, 2, 31, 12);
  const day = (n) => ({ start: Date.UTC(2026, 2, n), end: Date.UTC(2026, 2, n + 1) });
  const kept = (...rules) => [20, 21, 22].map((n) => isRetained(rules, day(n), now));
  const forever = { type: "loadForever", tieredReplicants: { hot: 1 } };
  expect(kept({ type: "loadByPeriod", period: "P10D" }, { type: "dropForever" }, forever)).toEqual([false, true, true]);
  expect(kept({ type: "dropBeforeByPeriod", period: "P10D" }, forever)).toEqual([false, true, true]);
  expect(kept({ type: "dropByPeriod", period: "P10D" }, forever)).toEqual([true, true, false]);
  expect(kept({ type: "loadByInterval", interval: day(21), tieredReplicants: {} }, forever)).toEqual([
    true,
    false,
    true,
  ]);
});
