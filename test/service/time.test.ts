import { writeFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually";
import { rowsAt } from "../support/files";
import { rowsOf, statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const row = (ts) => ({ ts, country: "US", amount: 1 });
const zoned = (zone) => ({ time: { column: "ts", format: "iso", zone } });
const timesIn = async ({ name }) =>
  (await henge.druid.sql(`SELECT __time t, SUM("count") n FROM ${name} GROUP BY 1 ORDER BY 1`)).map(({ t, n }) => [
    t,
    n,
  ]);

describe.concurrent("time", () => {
  test.each([
    ["iso", "2026-03-01 17:30:00.123+05:30"],
    ["seconds", 1772366400.123],
    ["millis", "1772366400123"],
    ["micros", 1772366400123456],
    ["nanos", "1772366400123456789"],
    ["dd/MM/yyyy HH:mm:ss.SSS", "01/03/2026 12:00:00.123"],
  ])("the format %s", async (format, ts) => {
    const s = henge.scenario({
      dataset: { time: { column: "ts", format } },
      ingestion: { queryGranularity: "none", maxRejectedRows: 2 },
    });
    await s.write("2026/03/01", [row(ts), row("NaN"), row(1e30)]);
    expect(await s.approve()).toMatchObject({ rejectedRows: 2, unplacedRows: 0 });
    expect(await timesIn(s)).toEqual([["2026-03-01T12:00:00.123Z", 1]]);
  });

  test("days in a zone with a half-hour offset are not split", async () => {
    const s = henge.scenario({
      dataset: zoned("Asia/Kolkata"),
      ingestion: { end: "2026-03-03", queryGranularity: "day" },
    });
    await s.write("2026/03/01", [row("2026-03-01T00:00:00"), row("2026-03-01T23:59:59"), row("2026-03-01T18:30:00Z")]);
    await s.write("2026/03/02", [row("2026-03-02T12:00:00")]);
    expect(rowsOf(await s.approve())).toEqual([2, 2]);
    expect(await timesIn(s)).toEqual([
      ["2026-02-28T18:30:00.000Z", 2],
      ["2026-03-01T18:30:00.000Z", 2],
    ]);
  });

  test("hours in a zone with a half-hour offset", async () => {
    const s = henge.scenario({
      path: "{yyyy}-{MM}-{dd}T{HH}",
      dataset: zoned("Asia/Kolkata"),
      ingestion: { end: "2026-03-01T02:00" },
    });
    await s.write("2026-03-01T00", [row("2026-03-01T00:10"), row("2026-03-01T00:50")]);
    await s.write("2026-03-01T01", [row("2026-03-01T01:10"), row("2026-03-01T00:59")]);
    expect((await s.approve()).periods).toMatchObject([
      { start: "2026-02-28T18:30:00.000Z", rows: 3 },
      { start: "2026-02-28T19:30:00.000Z", rows: 1 },
    ]);
  });

  test("a day of 23 hours does not wait for the hour that was skipped", async () => {
    const options = { path: "year={yyyy}/month={M}/day={d}/hour={H}", dataset: zoned("America/New_York") };
    const s = henge.scenario({
      ...options,
      ingestion: { start: "2026-03-08", end: "2026-03-09", segmentGranularity: "day" },
    });
    for (let h = 0; h < 24; h++)
      if (h !== 2)
        await s.write(`year=2026/month=3/day=8/hour=${h}`, [row(`2026-03-08T${String(h).padStart(2, "0")}:30`)]);
    expect((await s.approve()).periods).toMatchObject([
      { start: "2026-03-08T05:00:00.000Z", end: "2026-03-09T04:00:00.000Z", rows: 23 },
    ]);
  });

  test("the folder of an hour that happens twice is read once", async () => {
    const s = henge.scenario({
      path: "{yyyy}/{MM}/{dd}/{HH}",
      dataset: zoned("America/New_York"),
      ingestion: { start: "2026-11-01", end: "2026-11-01T03:00" },
    });
    await s.write("2026/11/01/00", [row("2026-11-01T00:30-04:00")]);
    await s.write("2026/11/01/01", [
      row("2026-11-01T01:30-04:00"),
      row("2026-11-01T01:30-05:00"),
      row("2026-11-01T01:45-05:00"),
    ]);
    await s.write("2026/11/01/02", [row("2026-11-01T02:30-05:00")]);
    expect(await s.approve()).toMatchObject({
      readRows: 5,
      periods: [{ rows: 1 }, { rows: 1 }, { rows: 2 }, { rows: 1 }],
    });
  });

  test.each([
    ["forward at", "America/Santiago", "2026-09-05", "2026-09-08", ["2026-09-05", "2026-09-06", "2026-09-07"]],
    ["back at", "America/Santiago", "2026-04-03", "2026-04-06", ["2026-04-03", "2026-04-04", "2026-04-05"]],
    ["back to", "America/Havana", "2026-10-31", "2026-11-03", ["2026-10-31", "2026-11-01", "2026-11-02"]],
  ])("days in a zone whose clocks go %s midnight: %s", async (_, zone, start, end, days) => {
    const s = henge.scenario({
      path: "{yyyy}-{MM}-{dd}",
      dataset: zoned(zone),
      ingestion: { start, end },
    });
    for (const day of days) await s.write(day, [row(`${day}T01:10`), row(`${day}T23:50`)]);
    await s.write(days[2], [row(`${days[2]}T00:10`), row(`${days[2]}T23:50`)]);
    expect(rowsOf(await s.approve())).toEqual([2, 2, 2]);
    await s.write(days[1], [row(`${days[1]}T12:00`)]);
    expect(rowsOf(await s.sync())).toEqual([2, 1, 2]);
    await s.write(days[1], {});
    await s.order("backfill", days[1], days[2]);
    expect(await timesIn(s)).toHaveLength(4);
  });

  test("days into a month, and months into months", async () => {
    const range = { start: "2026-02-01", end: "2026-03-01" };
    const daily = henge.scenario({ ingestion: { ...range, queryGranularity: "month" } });
    for (let d = 1; d <= 28; d++)
      await daily.write(`2026/02/${String(d).padStart(2, "0")}`, [row(new Date(Date.UTC(2026, 1, d)))]);
    const monthly = henge.scenario({ path: "{yyyy}{MM}", ingestion: range });
    await monthly.write("202602", rowsAt("2026-02-14", 3));
    await monthly.write("202603", rowsAt("2026-02-28", 1));
    expect((await Promise.all([daily.approve(), monthly.approve()])).map(rowsOf)).toEqual([[28], [4]]);
  });

  test("a wildcard reads every folder, marked each or all at once", async () => {
    const s = henge.scenario({ path: "dt={yyyy}-{MM}-{dd}/region=*", ingestion: { end: "2026-03-03" } });
    await s.write("dt=2026-03-01", {
      "region=eu/a.json": rowsAt("2026-03-01", 2),
      "region=us/a.json": rowsAt("2026-03-01", 3),
    });
    await s.write("dt=2026-03-02/region=eu", rowsAt("2026-03-02", 4));
    await s.write("dt=2026-03-02/region=us", rowsAt("2026-03-02", 5), { marker: false });
    expect((await s.approve()).periods).toMatchObject([
      { rows: 5 },
      { reason: expect.stringContaining("region=us has no _SUCCESS") },
    ]);
    await writeFile(s.folder("dt=2026-03-02/region=us/_SUCCESS"), "");
    expect(rowsOf(await s.sync())).toEqual([5, 9]);
  });

  test("time from the partition", async () => {
    const s = henge.scenario({
      path: "{d}.{M}.{yyyy}/*",
      dataset: { time: { from: "partition", zone: "Europe/Paris" } },
      ingestion: { end: "2026-03-03" },
    });
    await s.write("1.3.2026/x", [
      { country: "US", amount: 1 },
      { country: "DE", amount: 1 },
    ]);
    await s.write("2.3.2026/y", { "9.9.2020/z/a.json": [{ country: "US", amount: 1 }] });
    expect(rowsOf(await s.approve())).toEqual([2, 1]);
    expect(await timesIn(s)).toEqual([
      ["2026-02-28T23:00:00.000Z", 2],
      ["2026-03-01T23:00:00.000Z", 1],
    ]);
  });

  test("quietFor loads a partition with no marker once it has stopped changing", async () => {
    const s = henge.scenario({ dataset: { ready: { quietFor: "1h" } } });
    await s.write("2026/03/01", rowsAt("2026-03-01", 3), { marker: false });
    expect((await s.approve()).periods).toMatchObject([
      { state: "waiting", reason: expect.stringContaining("must stay unchanged until") },
    ]);
    await s.approve({}, { ready: { quietFor: "2s" } });
    await eventually(async () => expect((await s.status()).periods).toMatchObject([{ state: "loaded", rows: 3 }]));
  });

  test("a dataset with no time in its path feeds every period", async () => {
    const s = henge.scenario({ path: "all", ingestion: { end: "2026-03-04" } });
    await s.write("all", [...rowsAt("2026-03-01", 2), ...rowsAt("2026-03-03", 3)]);
    expect(statesOf(await s.approve())).toEqual(["loaded", "empty", "loaded"]);
    await s.write("all", [...rowsAt("2026-03-01", 1), ...rowsAt("2026-03-02", 5), ...rowsAt("2026-03-03", 3)]);
    await s.sync();
    expect(await s.totals()).toEqual({ "2026-03-01": [1, 1], "2026-03-02": [5, 5], "2026-03-03": [3, 3] });
  });

  test("of snapshots only the newest that is ready counts, and deleting it does not bring back an older one", async () => {
    const s = henge.scenario({ dataset: { snapshots: true } });
    await s.write("2026/04/30", rowsAt("2026-03-01", 1));
    await s.write("2026/05/01", rowsAt("2026-03-01", 2));
    await s.write("2026/05/02", rowsAt("2026-03-01", 3), { marker: false });
    expect(rowsOf(await s.approve())).toEqual([2]);
    await writeFile(s.folder("2026/05/02/_SUCCESS"), "");
    expect(rowsOf(await s.sync())).toEqual([3]);
    await s.remove("2026/05/02");
    expect(rowsOf(await s.sync())).toEqual([3]);
    await s.write("2026/06/01", rowsAt("2026-03-01", 4));
    await s.sync();
    expect(await s.totals()).toEqual({ "2026-03-01": [4, 4] });
  });
});
