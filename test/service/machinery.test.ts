import { once } from "node:events";
import { rename, rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import axios from "axios";
import { describe, expect, test } from "vitest";
import { clusters } from "../../src/service/poller/clusters";
import { scratchDatasource, scratchSpanOf } from "../../src/spec/census";
import { unique } from "../support/database";
import { eventually } from "../support/eventually";
import { rowsAt } from "../support/files";
import { put, rowsOf, statesOf, useHenge } from "../support/henge";
import { proxyTo } from "../support/proxy";

const henge = useHenge();
const day = "2026-03-01";

/** A scenario whose calls to the Overlord pass through `tamper`. */
async function tampered(tamper) {
  const cluster = unique("tampered");
  await put(henge.admin, {
    kind: "Cluster",
    name: cluster,
    ...henge.urls,
    overlord: await proxyTo(henge.urls.overlord, tamper),
  });
  return henge.scenario({ ingestion: { cluster } });
}
const isLoadSubmit = ({ path, body }) => path.endsWith("/task") && JSON.parse(body).id.includes("-load-");
const loadStates = async (s) => (await s.runs("load")).map(({ state }) => state).reverse();

/** Submits a task, and keeps a file from it until it has ended. Henge, waiting for the reply, never sees the gap. */
async function hiding(s, name, forward, { body }) {
  await rename(s.folder(`2026/03/01/${name}`), s.folder(name));
  const reply = await forward();
  const status = `${henge.urls.overlord}/druid/indexer/v1/task/${JSON.parse(body).id}/status`;
  await eventually(async () => expect((await axios.get(status)).data.status.statusCode).toBe("SUCCESS"));
  await rename(s.folder(name), s.folder(`2026/03/01/${name}`));
  return reply;
}

describe.concurrent("when the machinery fails", () => {
  test("published segments are a wait until they are served (R03)", async () => {
    const s = henge.scenario();
    // No Historical is in this tier, so the segments stay published and not loaded.
    await henge.druid.setRules(s.name, [{ type: "loadForever", tieredReplicants: { nowhere: 1 } }]);
    await s.write("2026/03/01", rowsAt(day, 50));
    await s.request();
    await henge.admin.requests.approve.mutate({ name: s.name, revision: 1 });
    const loading = [{ state: "running", reason: expect.stringContaining("Published, loading") }];
    await eventually(async () => expect((await s.status()).periods).toMatchObject(loading));
    for (let pass = 0; pass < 10; pass++) await henge.member.ingestions.sync.mutate({ name: s.name });
    expect((await s.status()).periods).toMatchObject(loading);

    await henge.druid.setRules(s.name, []);
    expect(statesOf(await s.rest())).toEqual(["loaded"]);
    expect(await henge.druid.sql(`SELECT SUM("count") n FROM ${s.name}`)).toEqual([{ n: 50 }]);
    expect(await henge.druid.tasks(s.name)).toHaveLength(1);
  });

  test("a task that publishes and is then reported as failed doubles nothing (R18)", async () => {
    let victim;
    const s = await tampered(async (call, forward) => {
      if (isLoadSubmit(call)) victim ??= JSON.parse(call.body).id;
      const reply = await forward();
      return call.path.endsWith(`${victim}/status`)
        ? { ...reply, body: reply.body.replaceAll("SUCCESS", "FAILED") }
        : reply;
    });
    await s.write("2026/03/01", rowsAt(day, 100, { amount: 5 }));
    expect(rowsOf(await s.approve())).toEqual([100]);
    expect(await s.totals()).toEqual({ [day]: [100, 500] });
    expect(await loadStates(s)).toEqual(["rolled-back", "succeeded"]);
  });

  test("a task whose acceptance is lost is adopted, not submitted again (R19)", async () => {
    let submits = 0;
    const s = await tampered(async (call, forward) => {
      const reply = await forward();
      return isLoadSubmit(call) && ++submits === 1 ? undefined : reply;
    });
    await s.write("2026/03/01", rowsAt(day, 100));
    expect(rowsOf(await s.approve())).toEqual([100]);
    expect([submits, (await henge.druid.tasks(s.name)).length]).toEqual([1, 1]);
  });

  /** Loads 10 rows, then has `sabotage` run as the load of a 12-row rewrite is submitted. */
  async function sabotaged(sabotage) {
    let loads = 0;
    const s = await tampered(async (call, forward) =>
      isLoadSubmit(call) && ++loads === 2 ? sabotage(s, forward, call) : forward(),
    );
    await s.write("2026/03/01", rowsAt(day, 10));
    await s.approve();
    await s.write("2026/03/01", { "a.json": rowsAt(day, 11), "b.json": rowsAt(day, 1) });
    return { s, status: await s.sync() };
  }

  test("a load whose input is deleted under it is rolled back", async () => {
    const { s, status } = await sabotaged((s, forward) => rm(s.folder("2026/03/01/a.json")).then(forward));
    expect(status.periods).toMatchObject([{ state: "loaded", rows: 10, reason: expect.stringContaining("Sealed") }]);
    expect(await s.totals()).toEqual({ [day]: [10, 10] });
    expect(await loadStates(s)).toEqual(["succeeded", "rolled-back"]);
  });

  test("a load that Druid reads short, with its input unchanged, is rolled back and done again", async () => {
    const { s, status } = await sabotaged((s, forward, call) => hiding(s, "a.json", forward, call));
    expect(rowsOf(status)).toEqual([12]);
    expect((await s.runs("load"))[1]).toMatchObject({
      state: "rolled-back",
      error: `${day} should have 12 rows, and Druid returned 1.`,
    });
  });

  test("a file that a census could not find is counted again, and not taken for an empty one", async () => {
    let censuses = 0;
    const s = await tampered(async (call, forward) => {
      if (!call.path.endsWith("/task") || ++censuses > 1) return forward();
      return hiding(s, "a.json", forward, call);
    });
    await s.write("2026/03/01", {
      "a.json": rowsAt(day, 11),
      "b.json": rowsAt(day, 2),
      "blank.json": "\n",
      "none.json.gz": gzipSync(""),
    });
    expect(rowsOf(await s.approve())).toEqual([13]);
    expect(await s.runs("census")).toHaveLength(2);
  });

  test("a task that Druid keeps refusing shows as failed with Druid's words, and a backfill tries again at once", async () => {
    let isRefusing = true;
    const s = await tampered((call, forward) =>
      isRefusing && isLoadSubmit(call) ? { status: 400, body: '{"error":"No such extension"}' } : forward(),
    );
    await s.write("2026/03/01", rowsAt(day, 3));
    expect((await s.approve()).periods).toMatchObject([
      { state: "failed", reason: expect.stringContaining("No such extension") },
    ]);
    isRefusing = false;
    expect(rowsOf(await s.order("backfill", day, "2026-03-02"))).toEqual([3]);
  });
});

test("a backfill of 30 days waits for slots, takes no more than are free, and finishes (R29)", async () => {
  const tasks = `${henge.urls.overlord}/druid/indexer/v1`;
  /** A task that holds its slot, waiting for its input, until the returned function is called. */
  const occupy = async () => {
    const released = new AbortController();
    const uri = await proxyTo("", () =>
      (released.signal.aborted ? Promise.resolve() : once(released.signal, "abort")).then(() => ({
        status: 200,
        body: "",
      })),
    );
    const dataSchema = { dataSource: unique("busy"), timestampSpec: {}, dimensionsSpec: {} };
    const ioConfig = {
      type: "index_parallel",
      inputSource: { type: "http", uris: [uri] },
      inputFormat: { type: "json" },
    };
    await axios.post(`${tasks}/task`, { type: "index_parallel", spec: { dataSchema, ioConfig } });
    return () => released.abort();
  };
  const used = async () => (await axios.get(`${tasks}/totalWorkerCapacity`)).data.usedClusterCapacity;
  const s = henge.scenario({ ingestion: { start: "2026-03-31", end: "2026-04-01" } });
  await s.approve();
  for (let d = 1; d <= 30; d++) {
    const dd = String(d).padStart(2, "0");
    // Enough files that the days cannot all share one run.
    await s.write(
      `2026/03/${dd}`,
      Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${n}.json`, rowsAt(`2026-03-${dd}`, 2)])),
    );
  }
  const [stream, ...others] = await Promise.all([1, 2, 3, 4].map(occupy));
  try {
    await eventually(async () => expect(await used()).toBe(4));
    await henge.member.ingestions.order.mutate({ name: s.name, kind: "backfill", from: day, to: "2026-03-31" });
    const { periods, orders } = await s.status();
    expect(periods.slice(0, 29).map(({ reason }) => reason)).toEqual(
      Array(29).fill("Ready, and waiting for a slot in Druid"),
    );
    expect(orders).toMatchObject([{ periods: 30, done: 0 }]);

    for (const release of others) release();
    let most = 0;
    await eventually(async () => {
      most = Math.max(
        most,
        (await s.runs()).filter(({ state }) => state === "recorded" || state === "submitted").length,
      );
      expect((await s.status()).counts.loaded).toBe(30);
    });
    expect(most).toBeLessThanOrEqual(3);
    expect((await s.runs("load")).length).toBeGreaterThan(3);
    expect(Object.values(await s.totals())).toEqual(Array(30).fill([600, 600]));
  } finally {
    for (const release of [stream, ...others]) release();
  }
});

test("a census is dropped from Druid once it is read, and the daily sweep deletes its files", async () => {
  const s = henge.scenario();
  await s.write("2026/03/01", rowsAt(day, 3));
  await s.approve();
  const span = scratchSpanOf((await s.runs("census"))[0].id);
  const cluster = clusters(henge.db)({ name: "sandbox", ...henge.urls });
  expect(await cluster.druid.unusedSegmentIds(scratchDatasource, span)).toHaveLength(1);
  await cluster.sweepScratch(Date.now());
  await eventually(async () => expect(await cluster.druid.unusedSegmentIds(scratchDatasource, span)).toEqual([]));
});
