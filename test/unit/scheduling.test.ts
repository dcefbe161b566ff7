import { expect, test } from "vitest";
import { emptyCensus, unseenPartition } from "../../src/model/partition";
import { newPeriod } from "../../src/model/period";
import { plan } from "../../src/plan/plan";
import { runLimits } from "../../src/plan/share";
import { metered } from "../../src/service/poller/connections";
import { slotsOf } from "../../src/service/poller/slots";
import { folderSource } from "../../src/sources/folders";
import { modelStore } from "../simulation/model-store";
import { settingsFor } from "../support/settings";

const settings = settingsFor();
const day = (n) => ({ start: Date.UTC(2026, 2, n), end: Date.UTC(2026, 2, n + 1) });

function counted(n, size, more) {
  const census = {
    ...emptyCensus(`f${n}`, settings.shape),
    read: 1,
    counts: [{ period: day(n).start, rows: 1, files: [0] }],
  };
  return {
    ...unseenPartition(day(n)),
    state: "ready",
    fingerprint: `f${n}`,
    files: [{ path: `/${n}`, size }],
    feeds: [day(n).start],
    census,
    ...more,
  };
}

test("runs share up to a byte budget, live data first and then the newest", () => {
  const partitions = [1, 2, 3, 4, 5, 6].map((n) => counted(n, runLimits.bytes / 2, { live: n === 2 }));
  const { proposals, periods } = plan({
    revision: { number: 1, settings },
    periods: partitions.map(newPeriod),
    partitions,
    openRuns: [],
    blocked: null,
    now: 0,
  });
  expect(proposals.map(({ files }) => files.map(({ path }) => path).join())).toEqual(["/2", "/6,/5", "/4,/3", "/1"]);
  expect(periods.map(({ wait }) => wait)).toEqual(Array(6).fill({ for: "slot" }));
});

test("a backfill gets no slot that another ingestion's live data is waiting for", async () => {
  const cluster = { used: 4, own: [], running: [], now: 0 };
  const slots = slotsOf({
    slots: async () => ({ total: 4, used: cluster.used, running: cluster.running }),
    ownRuns: async () => cluster.own,
    now: () => cluster.now,
  });
  expect(await slots.take("live", { live: 1, history: 0 })).toMatchObject({ live: 0 });

  cluster.used = 2;
  const backfill = await slots.take("backfill", { live: 0, history: 30 });
  const live = await slots.take("live", { live: 1, history: 0 });
  expect([backfill.history, live.live]).toEqual([1, 1]);
  expect(await slots.take("backfill", { live: 0, history: 29 })).toMatchObject({ history: 0 });

  // Runs that Druid has not begun to count still hold their slots.
  backfill.release();
  live.release();
  Object.assign(cluster, { used: 2, running: ["a", "theirs"], own: ["a", "b"] });
  expect(await slots.take("backfill", { live: 0, history: 29 })).toMatchObject({ history: 1 });
});

test("a year of missing hours costs a few listings, not one each", async () => {
  const store = modelStore();
  store.write("2026/03/01/05/_SUCCESS", "");
  let listings = 0;
  const counting = { ...store, list: (folder) => ++listings && store.list(folder) };
  const hours = Array.from({ length: 8760 }, (_, n) => ({ start: Date.UTC(2026, 0, 1, n) }));
  const found = await folderSource(counting, settingsFor({ path: "{yyyy}/{MM}/{dd}/{HH}" }).source).list(hours);
  expect(found.filter((listing) => listing.found !== "nothing")).toMatchObject([
    { folder: "/2026/03/01/05", lacking: null },
  ]);
  expect(listings).toBe(4);
});

test("ingestions share a listing that is new to them, within the connection's budget", async () => {
  let listings = 0;
  const store = metered({ list: async () => [++listings] }, 4);
  const before = performance.now();
  await Promise.resolve();
  expect([await store.since(before).list("a"), await store.since(before).list("a"), store.hasSpare()]).toEqual([
    [1],
    [1],
    true,
  ]);
  expect([await store.since(performance.now()).list("a"), await store.list("a"), await store.list("a")]).toEqual([
    [2],
    [3],
    [4],
  ]);
  expect(store.hasSpare()).toBe(false);
});
