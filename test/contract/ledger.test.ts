import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { emptyCensus, unseenPartition } from "../../src/model/partition";
import { newPeriod } from "../../src/model/period";
import { newRun } from "../../src/model/run";
import { allTime } from "../../src/model/span";
import { openDatabase } from "../../src/service/db/database";
import { openLedger } from "../../src/service/db/ledger";
import { Superseded } from "../../src/service/poller/ledger";
import { modelLedger } from "../simulation/model-ledger";
import { newDatabase, unique } from "../support/database";
import { settingsFor } from "../support/settings";

const settings = settingsFor();
const day = (n) => ({ start: Date.UTC(2026, 2, n), end: Date.UTC(2026, 2, n + 1) });
const at = (n) => day(n).start;
const days = (records) => records.map(({ start }) => new Date(start).getUTCDate());
const period = (n, more) => ({ ...newPeriod(day(n)), planAt: null, ...more });
const ready = (n, more) => ({ ...unseenPartition(day(n)), state: "ready", fingerprint: "f", ...more });

let place;
let database;
beforeAll(async () => {
  place = await newDatabase();
  database = await openDatabase(place);
  await database.db.user.create({
    data: { id: "u", name: "u", email: "u@example.com", role: "admin", teams: { create: { name: "t" } } },
  });
  await database.db.cluster.create({ data: { name: "c", manifest: {} } });
});
afterAll(() => database.close().then(place.remove));

/** Each makes a new ledger, and returns the function that opens it. */
const ledgers = {
  async database() {
    const name = unique("i");
    const revisions = {
      create: { number: 1, manifest: {}, pinned: {}, settings, state: "approved", requestedById: "u" },
    };
    const { id } = await database.db.ingestion.create({
      data: { name, datasource: name, teamName: "t", clusterName: "c", state: "active", approved: 1, revisions },
    });
    return () => openLedger(database.db, id);
  },
  model: async () => modelLedger("i", settings).open,
};

describe.each(Object.keys(ledgers))("the %s ledger", (kind) => {
  test("refuses a write from whoever has not seen the last, and stores none of it", async () => {
    const open = await ledgers[kind]();
    const [first, second] = [await open(), await open()];
    await first.write({ periods: [period(1)], claimed: true });
    await first.write({ opened: { revision: 1, until: at(2) } });
    await expect(second.write({ periods: [period(2)] })).rejects.toThrow(Superseded);
    const third = await open();
    expect(third).toMatchObject({
      version: 2,
      claimed: true,
      opened: { revision: 1, until: at(2) },
      revision: { number: 1, settings },
    });
    expect(await third.periodsIn(allTime)).toEqual([period(1)]);
  });

  test("allows one open run for a period", async () => {
    const ledger = await (await ledgers[kind]())();
    const [a, b] = [
      [1, 2],
      [2, 3],
    ].map((ns) =>
      newRun({ id: unique("run"), kind: "load", revision: 1, periods: ns.map((n) => ({ ...day(n), expected: 1 })) }, 0),
    );
    await ledger.write({ runs: [a] });
    await ledger.write({ runs: [{ ...a, state: "submitted" }] });
    await expect(ledger.write({ runs: [b], periods: [period(9)] })).rejects.toThrow();
    expect(await ledger.periodsAt([at(9)])).toEqual([]);
    await ledger.write({ runs: [{ ...a, state: "failed" }, b] });
    expect(await ledger.openRuns()).toEqual([b]);
  });

  test("writing a partition stirs its own period and those that it feeds, and finds it by either", async () => {
    const ledger = await (await ledgers[kind]())();
    await ledger.write({ periods: [1, 2, 3, 4].map((n) => period(n)) });
    await ledger.write({ partitions: [ready(3, { feeds: [at(1), Date.UTC(9999, 11, 31)] })] });
    expect(days(await ledger.stirredPeriods(0, 10))).toEqual([3, 1]);
    expect(days(await ledger.partitionsAt([], [at(1)]))).toEqual([3]);
    expect(days(await ledger.partitionsAt([at(3)], [at(1)]))).toEqual([3]);
    expect(await ledger.partitionsAt([at(1)], [at(2)])).toEqual([]);
    await ledger.write({ drop: { periods: [at(1)], partitions: [at(3)] }, replanAll: true });
    expect([days(await ledger.stirredPeriods(0, 2)), await ledger.partitionStarts("all")]).toEqual([[4, 3], []]);
  });

  test("gives what is first in line: live, then newest, and nothing before its time", async () => {
    const ledger = await (await ledgers[kind]())();
    const partitions = [
      ready(11, { live: true }),
      ready(12),
      ready(13),
      ready(14, { retry: { at: 5000 } }),
      ready(15, { census: emptyCensus("f", "s") }),
      unseenPartition(day(16)),
    ];
    const queued = (n, more) => period(n, { state: "queued", ...more });
    await ledger.write({
      partitions,
      periods: [
        queued(1, { live: true }),
        queued(2),
        queued(3),
        queued(4, { planAt: 7000 }),
        period(5, { state: "running" }),
      ],
    });
    expect(days(await ledger.busyPeriods(2))).toEqual([5, 1, 3]);
    expect(days(await ledger.uncountedPartitions(0, 2))).toEqual([11, 13]);
    expect(days(await ledger.uncountedPartitions(5000, 9))).toEqual([11, 14, 13, 12]);
    expect([await ledger.nextDue(0), await ledger.nextDue(5000)]).toEqual([5000, 7000]);
    expect(await ledger.partitionStarts("unseen")).toEqual([at(16)]);
    expect(days(await ledger.periodsIn({ start: at(2), end: at(5) }, 2))).toEqual([2, 3]);
  });
});
