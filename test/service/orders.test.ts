import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually";
import { rowsAt } from "../support/files";
import { rowsOf, statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const [day, next] = ["2026-03-01", "2026-03-02"];
const hours = (...counts) => counts.flatMap((n, hour) => rowsAt(`${day}T${String(hour).padStart(2, "0")}`, n));
const revenue = { name: "revenue", type: "sum", column: "amount" };

describe.concurrent("backfill", () => {
  test("a range inside a period is widened to all of it (R05)", async () => {
    const s = henge.scenario();
    await s.write("2026/03/01", hours(...Array(24).fill(10)));
    await s.approve();
    const range = [`${day}T06:00`, `${day}T07:00`];
    expect(await s.preview("backfill", ...range, { all: true })).toMatchObject({
      from: `${day}T00:00:00.000Z`,
      note: expect.stringContaining("Widened to whole days"),
      effects: { replace: 1 },
    });
    await s.order("backfill", ...range, { all: true });
    await s.approve({ dimensions: [] });
    expect((await s.preview("reindex", ...range)).note).toContain("Widened");
    expect(statesOf(await s.order("reindex", ...range))).toEqual(["loaded"]);
    expect(await s.totals()).toEqual({ [day]: [240, 240] });
    expect(await s.runs("load")).toHaveLength(2);
  });

  test("an hour that a rewrite leaves without rows is emptied only when that is confirmed (R06)", async () => {
    const s = henge.scenario({ ingestion: { segmentGranularity: "hour", end: `${day}T03:00` } });
    await s.write("2026/03/01", hours(4, 6, 8));
    await s.approve();
    await s.write("2026/03/01", hours(0, 6, 7));
    expect(await s.sync()).toMatchObject({
      loadedRows: 17,
      periods: [{ state: "failed", rows: 4 }, { rows: 6 }, { rows: 7 }],
    });
    expect((await s.preview("backfill", day, `${day}T03:00`)).totals[0]).toContain(
      "1 period with 4 rows will be emptied",
    );
    expect(statesOf(await s.order("backfill", day, `${day}T03:00`))).toEqual(["empty", "loaded", "loaded"]);
    expect(await s.totals()).toEqual({ [day]: [13, 13] });
  });

  test("zero-byte files fail a backfill until emptying is confirmed, and that can be undone (R22)", async () => {
    const s = henge.scenario();
    await s.write("2026/03/01", rowsAt(day, 80));
    await s.approve();
    const { token: earlier } = await s.preview("backfill", day, next, { all: true });
    await s.write("2026/03/01", { a: "", b: "", c: "" });
    // Confirming a preview that showed no emptying confirms none.
    const { periods } = await s.order("backfill", day, next, { all: true, confirm: earlier });
    expect(periods).toMatchObject([{ state: "failed", rows: 80, reason: expect.stringContaining("input is empty") }]);
    expect(await s.totals()).toEqual({ [day]: [80, 80] });

    const [emptied] = (await s.order("backfill", day, next)).periods;
    expect(await s.totals()).toEqual({});
    await s.undo(emptied.run);
    expect(await s.totals()).toEqual({ [day]: [80, 80] });
  });

  test("it may reach before the start, and a dry run changes nothing", async () => {
    const s = henge.scenario();
    await s.write("2026/02/27", rowsAt("2026-02-27", 2));
    await s.write("2026/02/28", rowsAt("2026-02-28", 3));
    await s.write("2026/03/01", [...rowsAt(day, 4), ...rowsAt("2026-02-28", 1)]);
    const before = await s.approve();
    expect(await s.preview("backfill", "2026-02-26", next)).toMatchObject({
      effects: { load: 2, wait: 1 },
      reads: { files: 3 },
    });
    expect(await s.rest()).toEqual(before);

    const after = await s.order("backfill", "2026-02-26", next);
    expect(after).toMatchObject({ unplacedRows: 0, orders: [{ periods: 3, done: 2, waiting: 1 }] });
    expect(rowsOf(after)).toEqual([undefined, 2, 4, 4]);
    await henge.member.ingestions.cancel.mutate({ name: s.name });
    expect(await s.rest()).toMatchObject({ orders: [], counts: { loaded: 3 } });
  });

  test("a new revision leaves loaded periods outdated until their input changes or they are backfilled", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-04" } });
    for (const d of [1, 2, 3]) await s.write(`2026/03/0${d}`, rowsAt(`2026-03-0${d}`, 10));
    await s.approve();
    expect(statesOf(await s.approve({ maxRejectedRows: 5 }))).toEqual(["loaded", "loaded", "loaded"]);
    const filter = [{ column: "country", op: "=", value: "US" }];
    expect(statesOf(await s.approve({ filter }))).toEqual(["outdated", "outdated", "outdated"]);
    await expect(s.preview("reindex", day, next)).rejects.toThrow("the filter has changed, so it needs a backfill");

    await s.write("2026/03/03", rowsAt("2026-03-03", 12));
    expect(rowsOf(await s.sync())).toEqual([10, 10, 6]);
    expect(await s.order("backfill", day, "2026-03-04")).toMatchObject({
      counts: { loaded: 3 },
      loadedRows: 16,
      filteredRows: 16,
      readRows: 32,
    });
  });
});

describe.concurrent("reindex", () => {
  test("stored metrics are combined, also when the source is gone, and a column that is gone is refused (R07)", async () => {
    const of = (...types) => types.map((type) => ({ name: type, type, column: "size" }));
    const metrics = [
      revenue,
      ...of("min", "max", "first", "last", "quantiles"),
      { name: "sized", type: "count", column: "size" },
    ];
    const s = henge.scenario({ ingestion: { metrics, queryGranularity: "hour" } });
    const rows = [
      [1, 4, 5],
      [1, 6, 9],
      [2, 20, 1],
      [3, 30, 7],
    ].map(([hour, amount, size], minute) => ({ ts: `${day}T0${hour}:0${minute}Z`, country: `c${hour}`, amount, size }));
    await s.write("2026/03/01", rows);
    await s.approve();
    await s.remove("2026/03/01");
    const answer = () =>
      henge.druid.sql(`SELECT COUNT(*) stored, SUM("count") n, SUM(sized) sized, SUM(revenue) revenue, MIN("min") lo, MAX("max") hi,
        EARLIEST("first") opening, LATEST("last") closing, APPROX_QUANTILE_DS(quantiles, 0.7) q FROM ${s.name}`);
    const expected = { n: 4, sized: 4, revenue: 60, lo: 1, hi: 9, opening: 5, closing: 7, q: 7 };
    expect(await answer()).toEqual([{ ...expected, stored: 3 }]);

    await s.approve({ metrics: [...metrics, { name: "top", type: "max", column: "amount" }] });
    await expect(s.preview("reindex", day, next)).rejects.toThrow(
      "top reads amount, and that column is gone from the stored rows, so it needs a backfill",
    );
    await s.approve({ queryGranularity: "minute" });
    await expect(s.preview("reindex", day, next)).rejects.toThrow("time is stored only to the hour");

    await s.approve({ dimensions: [], queryGranularity: "day" });
    const [period] = (await s.order("reindex", day, next)).periods;
    expect(period).toMatchObject({ state: "loaded", rows: 4 });
    expect(await answer()).toEqual([{ ...expected, stored: 1 }]);
    await s.undo(period.run);
    expect(await answer()).toEqual([{ ...expected, stored: 3 }]);
  });

  test("distinct counts come right from a dimension and from stored sketches, and agree with a load's (R08)", async () => {
    const sketches = (name) => [
      { name, type: "distinct", column: "visitor" },
      { name: `${name}_theta`, type: "distinct", column: "visitor", sketch: "theta" },
    ];
    const visits = (hour, visitors) => [...visitors].map((visitor) => ({ ts: hour, visitor }));
    const both = [
      { dimensions: ["visitor"], metrics: [] },
      { dimensions: [], metrics: sketches("hourly") },
    ].map(async (stored) => {
      const s = henge.scenario({ ingestion: { ...stored, queryGranularity: "hour", end: "2026-03-03" } });
      await s.write("2026/03/01", [...visits(`${day}T01`, "abc"), ...visits(`${day}T02`, "bcd")]);
      await s.approve();
      await s.approve({ dimensions: [], metrics: sketches("visitors"), queryGranularity: "day" });
      await s.order("reindex", day, next);
      const answer = () =>
        henge.druid.sql(
          `SELECT COUNT(*) stored, APPROX_COUNT_DISTINCT_DS_HLL(visitors) hll, APPROX_COUNT_DISTINCT_DS_THETA(visitors_theta) theta FROM ${s.name}`,
        );
      expect(await answer()).toEqual([{ stored: 1, hll: 4, theta: 4 }]);
      await s.write("2026/03/02", visits(next, "de"));
      await s.sync();
      expect(await answer()).toEqual([{ stored: 2, hll: 5, theta: 5 }]);
    });
    await Promise.all(both);
  });
});

describe.concurrent("undo", () => {
  async function loadedTwice(options) {
    const s = henge.scenario(options);
    await s.write("2026/03/01", rowsAt(day, 10));
    const first = (await s.approve()).periods[0].run;
    const [{ version: oldest }] = await henge.druid.segments(s.name);
    await s.write("2026/03/01", rowsAt(day, 12));
    return { s, first, oldest, second: (await s.sync()).periods[0].run };
  }

  test("restores what a run replaced, and holds the period until its input changes", async () => {
    const { s, first, second } = await loadedTwice();
    await expect(s.undo(first)).rejects.toThrow(`now holds the rows of run ${second}`);
    expect((await s.undo(second)).periods).toMatchObject([{ state: "held", rows: 10, run: first }]);
    expect(await s.totals()).toEqual({ [day]: [10, 10] });
    await expect(s.undo(second)).rejects.toThrow("undone already");
    expect(statesOf(await s.sync())).toEqual(["held"]);

    await s.undo(first);
    expect(await s.totals()).toEqual({});
    await s.write("2026/03/01", rowsAt(day, 14));
    expect((await s.sync()).periods).toMatchObject([{ state: "loaded", rows: 14 }]);
  });

  test("works after compaction of the period, and a backfill ends the hold", async () => {
    const { s, second } = await loadedTwice();
    await henge.druid.compact(s.name, `${day}/${next}`, "day");
    await s.undo(second);
    expect(await s.totals()).toEqual({ [day]: [10, 10] });
    expect((await s.order("backfill", day, next)).periods).toMatchObject([{ state: "loaded", rows: 12 }]);
  });

  test("is refused once the period is part of a coarser segment", async () => {
    const { s, second } = await loadedTwice();
    await henge.druid.compact(s.name, `${day}/2026-04-01`, "month");
    await expect(s.undo(second)).rejects.toThrow("merged into a coarser segment");
    expect(await s.totals()).toEqual({ [day]: [12, 12] });
  });

  test("is refused once Druid has deleted the old segments", async () => {
    const { s, second, oldest } = await loadedTwice();
    await henge.druid.markUnused(s.name, `${day}/${next}`, [oldest]);
    await henge.druid.run({ type: "kill", dataSource: s.name, interval: `${day}/${next}` });
    await expect(s.undo(second)).rejects.toThrow("deleted the segments that the run replaced");
    expect(await s.totals()).toEqual({ [day]: [12, 12] });
  });
});

describe.concurrent("changes made in Druid", () => {
  async function twoDays() {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    await s.write("2026/03/01", rowsAt(day, 10));
    await s.write("2026/03/02", rowsAt(next, 20));
    await s.approve();
    return s;
  }

  test("compaction is no change, and one period can be replaced and restored inside it", async () => {
    const s = await twoDays();
    await henge.druid.compact(s.name, `${day}/2026-04-01`, "month");
    expect(statesOf(await s.sync())).toEqual(["loaded", "loaded"]);
    expect(await s.runs("load")).toHaveLength(1);
    await s.write("2026/03/02", rowsAt(next, 21));
    const { periods } = await s.sync();
    expect(await s.totals()).toEqual({ [day]: [10, 10], [next]: [21, 21] });
    await s.undo(periods[1].run);
    expect(await s.totals()).toEqual({ [day]: [10, 10], [next]: [20, 20] });
  });

  test("rows removed by hand stay removed, even when the input changes, until a backfill", async () => {
    const s = await twoDays();
    await henge.druid.markUnused(s.name, `${day}/${next}`);
    await s.write("2026/03/01", rowsAt(day, 11));
    // Only the check before the load can notice here.
    await henge.member.ingestions.sync.mutate({ name: s.name, partition: day });
    await eventually(async () =>
      expect((await s.rest()).periods[0]).toMatchObject({
        state: "held",
        rows: 0,
        reason: expect.stringContaining("Changed outside Henge"),
      }),
    );
    expect(await s.totals()).toEqual({ [next]: [20, 20] });
    expect(rowsOf(await s.order("backfill", day, next))).toEqual([11, 20]);
  });

  test("rows overwritten by hand are held even if there are as many as before", async () => {
    const s = await twoDays();
    await henge.druid.write(s.name, rowsAt(day, 10, { amount: 0 }));
    expect(statesOf(await s.sync())).toEqual(["held", "loaded"]);
    expect((await s.totals())[day]).toEqual([10, 0]);
  });

  test("a period that Druid's rules drop is expired, and is not reloaded", async () => {
    const s = await twoDays();
    await henge.druid.setRules(s.name, [{ type: "dropByInterval", interval: `2026-01-01/${next}` }]);
    await eventually(async () => expect(await s.totals()).toEqual({ [next]: [20, 20] }));
    await s.write("2026/03/01", rowsAt(day, 11));
    expect(statesOf(await s.sync())).toEqual(["expired", "loaded"]);
    expect(await s.runs("load")).toHaveLength(1);
  });
});
