import { describe, expect, test } from "vitest";
import { unique } from "../support/database";
import { rowsAt } from "../support/files";
import { put, statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const day = "2026-03-01";
const get = async (kind, name) => (await henge.member.catalog.get.query({ kind, name }))[0];

describe.concurrent("requests", () => {
  test("a rejected request shows its reason, and can be edited and resubmitted", async () => {
    const s = henge.scenario();
    const { name } = s;
    await s.write("2026/03/01", rowsAt(day, 3));
    await s.request();
    await henge.admin.requests.reject.mutate({ name, revision: 1, reason: "Leave out the country." });
    expect(await s.status()).toMatchObject({
      state: "rejected",
      periods: [],
      request: { reason: "Leave out the country.", reviewedBy: "admin@example.com" },
    });
    await expect(henge.admin.requests.approve.mutate({ name, revision: 1 })).rejects.toThrow("no open request");
    expect(await s.request()).toMatchObject({
      action: "unchanged",
      note: expect.stringContaining("Leave out the country."),
    });
    expect(await s.approve({ dimensions: [] })).toMatchObject({
      state: "active",
      revision: 2,
      loadedRows: 3,
      request: null,
    });
  });

  test("what was approved keeps running while the next is reviewed, and only the newest request can be approved", async () => {
    const s = henge.scenario();
    const { name } = s;
    await s.approve();
    await s.request({ filter: [{ column: "country", op: "=", value: "US" }] });
    await s.request({ filter: [{ column: "country", op: "=", value: "FR" }] });
    await expect(henge.admin.requests.approve.mutate({ name, revision: 2 })).rejects.toThrow("is revision 3, not 2");
    const request = (await henge.admin.requests.list.query()).find((each) => each.name === name);
    expect(request.summary.filter(({ was }) => was)).toEqual([
      { topic: "Filter", text: 'country = "FR"', was: "none" },
    ]);

    await s.write("2026/03/01", rowsAt(day, 4));
    expect(await s.sync()).toMatchObject({ revision: 1, loadedRows: 4 });
    await expect(henge.admin.requests.withdraw.mutate({ name })).rejects.toThrow("Only whoever made a request");
    await henge.member.requests.withdraw.mutate({ name });
    expect(await s.status()).toMatchObject({ state: "active", revision: 1, request: { state: "withdrawn" } });
    expect((await get("Ingestion", name)).filter).toBeUndefined();
  });

  test("the database itself refuses to change a revision", async () => {
    const s = henge.scenario();
    await s.request();
    await expect(
      henge.db.revision.updateMany({ where: { ingestion: { name: s.name } }, data: { settings: {} } }),
    ).rejects.toThrow("immutable");
  });

  test("of two reviews at once, one wins", async () => {
    const s = henge.scenario();
    await s.request();
    const review = { name: s.name, revision: 1 };
    const results = await Promise.allSettled([
      henge.admin.requests.approve.mutate(review),
      henge.admin.requests.reject.mutate({ ...review, reason: "No." }),
    ]);
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect((await s.status()).state).toBe(results[0].status === "fulfilled" ? "active" : "rejected");
  });

  test("many can apply at once, and of those who want one name each gets a revision of their own", async () => {
    const many = Array.from({ length: 40 }, () => henge.scenario());
    expect(await Promise.all(many.map((s) => s.request()))).toMatchObject(
      Array(40).fill({ action: "requested", revision: 1 }),
    );
    const outcomes = await Promise.all([1, 2, 3, 4].map((maxRejectedRows) => many[0].request({ maxRejectedRows })));
    expect(outcomes.map(({ revision }) => revision).sort()).toEqual([2, 3, 4, 5]);
  });

  test("applying what `get` prints, or a dry run, changes nothing", async () => {
    const s = henge.scenario();
    await s.approve();
    const printed = [await get("Dataset", s.name), await get("Ingestion", s.name)];
    expect((await put(henge.member, ...printed)).map(({ action }) => action)).toEqual(["unchanged", "unchanged"]);
    const dry = await henge.member.catalog.put.mutate({
      manifests: [{ ...s.ingestion, dimensions: [] }],
      dryRun: true,
    });
    expect(dry).toMatchObject([{ action: "requested", revision: 2 }]);
    expect((await s.status()).request).toBeNull();
  });

  test("a file is applied whole or not at all", async () => {
    const s = henge.scenario();
    await s.write("2026/03/01", rowsAt(day, 3));
    const error = await s.request({ dimensions: ["contry"] }).catch((caught) => caught);
    expect(error.data.problems).toEqual([
      { path: [1, "dimensions", 0], message: expect.stringContaining('Did you mean "country"?') },
    ]);
    await expect(get("Dataset", s.name)).rejects.toThrow("There is no dataset");
  });

  test("editing how a dataset is read opens a request on its ingestions, and editing its description does not", async () => {
    const s = henge.scenario();
    await s.write("2026/03/01", rowsAt(day, 3, { logged: `${day}T13:00Z` }));
    await s.approve();
    expect(await put(henge.member, { ...s.dataset, description: "Clicks" })).toMatchObject([{ action: "updated" }]);
    await expect(put(henge.member, { ...s.dataset, time: { column: "when", format: "iso" } })).rejects.toThrow(
      `would break ingestion ${s.name}`,
    );

    const outcomes = await put(henge.member, { ...s.dataset, time: { column: "logged", format: "iso" } });
    expect(outcomes).toMatchObject([{ action: "updated" }, { kind: "Ingestion", action: "requested", revision: 2 }]);
    expect(statesOf(await s.sync())).toEqual(["loaded"]);
    await henge.admin.requests.approve.mutate({ name: s.name, revision: 2 });
    expect(statesOf(await s.rest())).toEqual(["outdated"]);
  });

  test("a new range adds periods, and drops those that hold nothing", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-05" } });
    await s.write("2026/02/28", rowsAt("2026-02-28", 2));
    await s.write("2026/03/03", rowsAt("2026-03-03", 3));
    await s.approve();
    const { periods, unplacedRows } = await s.approve({ start: "2026-02-28", end: "2026-03-02" });
    expect(periods.map(({ start, rows }) => [start.slice(5, 10), rows])).toEqual([
      ["02-28", 2],
      ["03-01", undefined],
      ["03-03", 3],
    ]);
    expect(unplacedRows).toBe(0);
  });

  test("a datasource that Henge did not create is never written", async () => {
    const s = henge.scenario();
    await s.write("2026/03/01", rowsAt(day, 3));
    await s.request();
    await henge.druid.write(s.name, rowsAt("2020-01-01", 1));
    await expect(henge.admin.requests.approve.mutate({ name: s.name, revision: 1 })).rejects.toThrow(
      "Druid already has a datasource",
    );
    await expect(s.request({ dimensions: [] })).rejects.toThrow("Druid already has a datasource");
    await expect(henge.scenario().request({ datasource: s.name })).rejects.toThrow("already in use by Henge");
  });

  test("nor is one that could not be checked when it was approved", async () => {
    const cluster = { kind: "Cluster", name: unique("later"), router: "http://127.0.0.1:1" };
    await put(henge.admin, cluster);
    const s = henge.scenario({ ingestion: { cluster: cluster.name } });
    await s.write("2026/03/01", rowsAt(day, 3));
    await henge.druid.write(s.name, rowsAt("2020-01-01", 1));
    await s.request();
    await henge.admin.requests.approve.mutate({ name: s.name, revision: 1 });
    expect(await s.status()).toMatchObject({
      problem: expect.stringContaining("unreachable"),
      periods: [{ state: "queued" }],
    });

    // The first URL still leads nowhere, so this also shows that the next is tried.
    await put(henge.admin, { ...cluster, ...henge.urls, overlord: [cluster.router, henge.urls.overlord] });
    expect((await s.sync()).periods).toMatchObject([
      { state: "failed", reason: expect.stringContaining("Henge did not create") },
    ]);
    expect(await s.runs()).toEqual([]);
  });

  test("only what nothing depends on can be deleted", async () => {
    const connection = { kind: "Connection", name: unique("disk"), type: "local", root: henge.root };
    const cluster = { kind: "Cluster", name: unique("z"), ...henge.urls };
    await put(henge.admin, connection, cluster);
    const s = henge.scenario({ connection: connection.name, ingestion: { cluster: cluster.name } });
    await s.approve();
    const remove = ({ kind, name }) => henge.admin.catalog.delete.mutate({ kind, name });
    await expect(remove(s.ingestion)).rejects.toThrow("Retire it first");
    await henge.member.ingestions.setState.mutate({ name: s.name, verb: "retire" });
    for (const used of [cluster, connection, s.dataset]) await expect(remove(used)).rejects.toThrow("is used by");
    for (const each of [s.ingestion, s.dataset, connection, cluster]) {
      await remove(each);
      await expect(get(each.kind, each.name)).rejects.toThrow("There is no");
    }
  });
});
