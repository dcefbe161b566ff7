import { rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { unique } from "../support/database";
import { eventually } from "../support/eventually";
import { rowsAt, writePartition } from "../support/files";
import { put, rowsOf, statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const hourly = "{yyyy}/{MM}/{dd}/{HH}";
const hour = (n) => String(n).padStart(2, "0");

describe.concurrent("loading", () => {
  test("nothing loads before approval or before the marker, and the marker is noticed unasked", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    await s.write("2026/03/01", rowsAt("2026-03-01", 5));
    await s.write("2026/03/02", rowsAt("2026-03-02", 7), { marker: false });
    await s.request();
    await expect(s.sync()).rejects.toThrow("not approved yet");
    expect(await s.status()).toMatchObject({ state: "pending", periods: [] });
    expect(await henge.druid.tasks(s.name)).toEqual([]);

    const status = await s.approve();
    expect(status.periods[1]).toMatchObject({
      state: "waiting",
      reason: `${s.folder("2026/03/02")} has no _SUCCESS yet`,
    });
    expect(await s.totals()).toEqual({ "2026-03-01": [5, 5] });

    await writeFile(s.folder("2026/03/02/_SUCCESS"), "");
    await eventually(async () => expect(statesOf(await s.status())).toEqual(["loaded", "loaded"]));
    expect(await s.totals()).toEqual({ "2026-03-01": [5, 5], "2026-03-02": [7, 7] });
  });

  test("48 hours share one census and one load, and SQL has the rows the moment they are green", async () => {
    const s = henge.scenario({ path: hourly, ingestion: { end: "2026-03-03" } });
    for (const day of ["01", "02"]) {
      for (let h = 0; h < 24; h++) await s.write(`2026/03/${day}/${hour(h)}`, rowsAt(`2026-03-${day}T${hour(h)}`, 10));
    }
    expect((await s.approve()).counts).toEqual({ loaded: 48 });
    expect(await henge.druid.sql(`SELECT SUM("count") AS n FROM ${s.name}`)).toEqual([{ n: 480 }]);
    expect((await s.runs()).map(({ kind, spans }) => [kind, spans])).toEqual([
      ["load", 48],
      ["census", 48],
    ]);
    await s.sync();
    expect(await s.runs()).toHaveLength(2);
  });

  test("late and early rows reach their own period, and rows out of range are unplaced (R04)", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-04" } });
    await s.write("2026/03/01", [
      ...rowsAt("2026-03-01", 1000),
      ...rowsAt("2026-03-03", 2),
      ...rowsAt("1970-01-01", 3),
      ...rowsAt("9999-12-31", 1),
    ]);
    expect(await s.approve()).toMatchObject({ loadedRows: 1000, pendingRows: 2, unplacedRows: 4 });
    await s.write("2026/03/02", { "a.json": rowsAt("2026-03-02", 500), "b.json": rowsAt("2026-03-01", 1) });
    await s.write("2026/03/03", rowsAt("2026-03-03", 10));
    // Beyond the end, but within its lateness.
    await s.write("2026/03/04", [...rowsAt("2026-03-04", 6), ...rowsAt("2026-03-03", 1)]);
    expect(await s.sync()).toMatchObject({ readRows: 1524, loadedRows: 1514, unplacedRows: 10, pendingRows: 0 });
    expect(await s.totals()).toEqual({ "2026-03-01": [1001, 1001], "2026-03-02": [500, 500], "2026-03-03": [13, 13] });
  });

  test("a day waits for all 24 hours, naming the one that lacks its marker (R23)", async () => {
    const s = henge.scenario({ path: hourly, ingestion: { segmentGranularity: "day" } });
    for (let h = 0; h < 24; h++)
      await s.write(`2026/03/01/${hour(h)}`, rowsAt(`2026-03-01T${hour(h)}`, 10), { marker: h !== 7 });
    const [waiting] = (await s.approve()).periods;
    expect(waiting.reason).toBe(
      `Waiting, 23 of 24 partitions are ready: ${s.folder("2026/03/01/07")} has no _SUCCESS yet`,
    );
    expect(statesOf(await s.order("backfill", "2026-03-01", "2026-03-02"))).toEqual(["waiting"]);

    expect(rowsOf(await s.order("backfill", "2026-03-01", "2026-03-02", { withoutMissing: true }))).toEqual([230]);
    const entries = await henge.admin.people.audit.query({ limit: 1000 });
    expect(entries).toContainEqual(
      expect.objectContaining({
        subject: `Ingestion ${s.name}`,
        detail: expect.objectContaining({ withoutMissing: true }),
      }),
    );

    await writeFile(s.folder("2026/03/01/07/_SUCCESS"), "");
    expect(rowsOf(await s.sync())).toEqual([240]);
    expect(await s.totals()).toEqual({ "2026-03-01": [240, 240] });
  });

  test("a rewritten partition reloads unasked (R24)", async () => {
    const s = henge.scenario();
    await s.write("2026/03/01", rowsAt("2026-03-01", 100));
    await s.approve();
    await s.write("2026/03/01", rowsAt("2026-03-01", 120));
    await eventually(async () => expect(rowsOf(await s.status())).toEqual([120]));
    expect(await s.totals()).toEqual({ "2026-03-01": [120, 120] });
  });

  test("hidden and temporary files are not read, and files in subfolders are", async () => {
    const s = henge.scenario();
    const rows = rowsAt("2026-03-01", 50);
    await s.write("2026/03/01", {
      "a.json": rows,
      "more/b é%20,*.json": rows,
      "empty.json": "",
      ".a.json.crc": "x",
      "_temporary/0/a.json": rows,
    });
    expect(rowsOf(await s.approve())).toEqual([100]);
  });

  test.each([
    ["vanishes", (s) => s.remove("2026/03/01")],
    ["loses a file under the same marker", (s) => rm(s.folder("2026/03/01/b.json"))],
  ])("a partition that %s seals its periods, and later rows for them are unplaced", async (_, lose) => {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    await s.write("2026/03/01", { "a.json": rowsAt("2026-03-01", 30), "b.json": rowsAt("2026-03-01", 20) });
    await s.approve();
    await lose(s);
    await s.write("2026/03/02", [...rowsAt("2026-03-02", 5), ...rowsAt("2026-03-01", 2)]);
    const status = await s.sync();
    expect(status).toMatchObject({
      unplacedRows: 2,
      periods: [{ state: "loaded", reason: expect.stringContaining("Sealed") }, { state: "loaded" }],
    });
    expect((await s.preview("backfill", "2026-03-01", "2026-03-02", { all: true })).effects).toEqual({ skip: 1 });
    expect(await s.totals()).toEqual({ "2026-03-01": [50, 50], "2026-03-02": [5, 5] });
  });

  test("a partition that is empty when first seen makes an empty period, with no task", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    await s.write("2026/03/01", {});
    await s.write("2026/03/02", { "part-0.json": "" });
    expect(statesOf(await s.approve())).toEqual(["empty", "empty"]);
    expect(await s.runs()).toEqual([]);
  });

  test("an empty rewrite keeps the period's rows even if a neighbour has a late row for it", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    await s.write("2026/03/01", rowsAt("2026-03-01", 80));
    await s.write("2026/03/02", [...rowsAt("2026-03-02", 5), ...rowsAt("2026-03-01", 1)]);
    await s.approve();
    await s.write("2026/03/01", { "part-0.json": "" });
    expect(statesOf(await s.sync())).toEqual(["failed", "loaded"]);
    expect(await s.totals()).toEqual({ "2026-03-01": [81, 81], "2026-03-02": [5, 5] });
  });

  test("a store that cannot be reached is not an empty one", async () => {
    const connection = unique("disk");
    const root = join(henge.root, connection);
    await put(henge.admin, { kind: "Connection", name: connection, type: "local", root });
    const s = henge.scenario({ connection, ingestion: { end: "2026-03-03" } });
    await writePartition(join(root, s.name, "2026/03/01"), rowsAt("2026-03-01", 5));
    await s.approve();

    await rename(root, `${root}_away`);
    const { periods } = await s.sync();
    expect(periods[0]).toEqual(expect.not.objectContaining({ reason: expect.anything() }));
    expect(periods[1]).toMatchObject({ state: "waiting", reason: expect.stringContaining("cannot be reached") });

    await writePartition(join(`${root}_away`, s.name, "2026/03/02"), [
      ...rowsAt("2026-03-02", 4),
      ...rowsAt("2026-03-01", 1),
    ]);
    await rename(`${root}_away`, root);
    await eventually(async () => expect(rowsOf(await s.status())).toEqual([6, 4]));
  });

  test("a link out of the connection's root is not followed", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    const outside = join(henge.root, "..", unique("outside"));
    await writePartition(outside, rowsAt("2026-03-01", 5));
    await s.write("2026/03/01", {});
    await symlink(join(outside, "part-0.json"), s.folder("2026/03/01/part-0.json"));
    await symlink(outside, s.folder("2026/03/02"));
    expect((await s.approve()).periods.map(({ reason }) => reason)).toEqual(
      Array(2).fill(expect.stringContaining("a link out of the connection's root")),
    );
    expect((await henge.member.catalog.dataset.query({ name: s.name })).rows).toEqual([]);
  });

  test("a pause starts nothing, and a resume catches up", async () => {
    const s = henge.scenario();
    await s.approve();
    const set = (verb) => henge.member.ingestions.setState.mutate({ name: s.name, verb });
    await set("pause");
    await s.write("2026/03/01", rowsAt("2026-03-01", 5));
    expect(await s.sync()).toMatchObject({
      state: "paused",
      periods: [{ state: "waiting", reason: expect.stringContaining("resumed") }],
    });
    expect(await s.runs()).toEqual([]);
    await set("resume");
    expect(rowsOf(await s.rest())).toEqual([5]);

    await set("retire");
    await henge.member.catalog.delete.mutate({ kind: "Ingestion", name: s.name });
    expect(await s.totals()).toEqual({ "2026-03-01": [5, 5] });
  });
});
