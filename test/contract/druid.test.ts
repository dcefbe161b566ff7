import { rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { druidAt } from "../../src/druid/client";
import { reindexSettings } from "../../src/model/derive";
import { segmentsOf } from "../../src/model/run";
import { idsOf, isServed, visibleIn } from "../../src/model/segment";
import { censusTask, scratchDatasource, scratchSpanOf } from "../../src/spec/census";
import { emptyingTask, loadTask } from "../../src/spec/load";
import { linesRecipe, rowsRecipe } from "../../src/spec/sample";
import { modelDruid } from "../simulation/model-druid";
import { modelStore } from "../simulation/model-store";
import { unique } from "../support/database";
import { directly } from "../support/druid";
import { eventually } from "../support/eventually";
import { jsonLines, rowsAt, writePartition } from "../support/files";
import { settingsFor } from "../support/settings";

/** What Henge assumes of Druid. The simulation is worth something only while its model agrees with the real one here. */

const { dir, urls } = inject("sandbox");
const hourMs = 3_600_000;
const hour = (n) => ({ start: Date.UTC(2026, 2, 1, n), end: Date.UTC(2026, 2, 1, n + 1) });
const rowsIn = (n, count, extra) => rowsAt(`2026-03-01T0${n}`, count, extra);

const worlds = {
  real: (name) => ({
    druid: druidAt({ name: "sandbox", ...urls }),
    async file(rows) {
      const folder = join(dir, "data", name, unique("p"));
      await writePartition(folder, rows);
      return join(folder, "part-0.json");
    },
    remove: (path) => rm(path),
    until: eventually,
    compact: () => directly(urls).compact(name, "2026-03-01/2026-03-02", "day"),
  }),
  model(name) {
    const store = modelStore();
    const model = modelDruid(store);
    return {
      druid: model.api,
      async file(rows) {
        const path = unique("p");
        store.write(path, jsonLines(rows));
        return `/${path}`;
      },
      remove: (path) => store.remove(path.slice(1)),
      until: (assertion) =>
        eventually(() => {
          for (const task of model.active()) while (task.state === "running") model.stepTask(task);
          model.poll();
          model.coordinate();
          return assertion();
        }),
      compact: () => model.compact(name, { start: hour(0).start, end: hour(0).start + 24 * hourMs }),
    };
  },
};

function setUp(kind, ingestion = {}) {
  const name = unique("contract");
  const world = worlds[kind](name);
  const { druid, until } = world;
  const settings = settingsFor({ path: "{yyyy}{MM}{dd}{HH}", ingestion: { name, ...ingestion } });
  const local = (...files) => ({ type: "local", files, systemFields: ["__file_path"] });
  const hours = [hour(0), hour(1)];
  const visible = async () => visibleIn(await druid.usedSegments(name, hours), hours);

  async function run(task) {
    expect(await druid.submit(task)).toEqual({ refused: null });
    await until(async () => expect((await druid.taskStatus(task.id)).state).not.toBe("running"));
    return (await druid.taskStatus(task.id)).state;
  }
  const taskFor = (inputSource, more) =>
    loadTask(unique("load"), settings, { inputSource, periods: hours, clean: true, unparseable: 0, ...more });
  /** Waits for the Broker to serve what the metadata says is visible, and returns the rows of the two hours. */
  async function rows() {
    await until(async () => {
      const segments = await visible();
      for (const span of hours)
        expect(isServed(segments.get(span.start), await druid.servedSegments(name, [span]))).toBe(true);
    });
    return [...(await druid.rowsByPeriod(name, hours, "UTC")).values()];
  }
  const load = async (content, more) => run(taskFor(local(await world.file(content)), more));
  return { ...world, name, settings, local, visible, run, taskFor, rows, load };
}

describe.concurrent.each(Object.keys(worlds))("%s Druid", (kind) => {
  test("runs a task once however often it is submitted, and refuses a bad one", async () => {
    const { druid, name, run, taskFor, local, file } = setUp(kind);
    const task = taskFor(local(await file(rowsIn(0, 3))));
    expect(await druid.taskStatus(task.id)).toEqual({ state: "unknown" });
    expect(await druid.taskReport(task.id)).toBeNull();
    expect(await Promise.all([run(task), run(task)])).toEqual(["succeeded", "succeeded"]);
    expect(await run(task)).toBe("succeeded");
    expect(await druid.usedSegments(name, [hour(0)])).toHaveLength(1);
    expect((await druid.slots()).total).toBe(4);

    const nameless = {
      ...task,
      id: unique("bad"),
      spec: { ...task.spec, dataSchema: { ...task.spec.dataSchema, dataSource: "" } },
    };
    expect((await druid.submit(nameless)).refused).toMatch(/dataSource/i);
  });

  test("a load replaces the periods that it has rows for, and drops rows outside its intervals", async () => {
    const { druid, name, until, load, rows } = setUp(kind);
    expect(await druid.isKnownToSql(name, ["count"])).toBe(false);
    await load([...rowsIn(0, 3), ...rowsIn(1, 4), ...rowsIn(2, 5)]);
    expect(await rows()).toEqual([3, 4]);
    expect(await druid.usedSegments(name, [hour(2)])).toEqual([]);
    await until(async () => expect(await druid.isKnownToSql(name, ["count", "revenue"])).toBe(true));
    await load(rowsIn(1, 1));
    expect(await rows()).toEqual([3, 1]);
  });

  test("a missing file is skipped in silence, and one bad line too many fails before publishing", async () => {
    const { load, run, taskFor, local, file, remove, rows } = setUp(kind);
    const [kept, lost] = [await file(rowsIn(0, 2)), await file(rowsIn(0, 5))];
    await remove(lost);
    expect(await run(taskFor(local(kept, lost)))).toBe("succeeded");
    expect(await load([...rowsIn(0, 7), "", "junk"], { unparseable: 1 })).toBe("failed");
    expect(await rows()).toEqual([2, 0]);
  });

  test("a census and a checked load agree on every row", async () => {
    const { druid, until, settings, run, taskFor, local, file, rows } = setUp(kind, {
      filter: [{ column: "is_test", op: "!=", value: true }],
    });
    const path = await file([
      ...rowsIn(0, 3),
      "junk",
      ...rowsIn(1, 2, { is_test: true }),
      "",
      ...rowsIn(1, 1, { amount: "x" }),
    ]);
    const task = censusTask(unique("census"), settings, local(path));
    await run(task);
    const report = await druid.taskReport(task.id);
    expect(report).toMatchObject({ stored: 6, unparseable: 2, unlocated: [] });
    expect(report.unparsed.sort((a, b) => a.line - b.line)).toEqual([
      { file: path, line: 4, text: "junk" },
      { file: path, line: 7, text: "" },
    ]);
    const counted = (n, verdict, lines, isTest) => ({
      file: path,
      period: hour(n).start,
      verdict,
      lines,
      rows: lines,
      present: [lines, lines, lines, isTest],
    });
    await until(async () => {
      const found = await druid.censusRows(scratchDatasource, scratchSpanOf(task.id), 4);
      expect(found.sort((a, b) => a.verdict.localeCompare(b.verdict))).toEqual([
        counted(1, "F", 2, 2),
        counted(0, "L", 3, 0),
        counted(1, "R", 1, 0),
      ]);
    });
    expect(await druid.censusSamples(scratchDatasource, scratchSpanOf(task.id), [path], "R", 5)).toEqual([
      { file: path, lines: 1, verdict: expect.stringMatching(/^R.*\n.*"x"/) },
    ]);

    await run(taskFor(local(path), { clean: false, unparseable: 2 }));
    expect(await rows()).toEqual([3, 0]);
  });

  test("the sampler shows a file's lines and keys", async () => {
    const { druid, local, file } = setUp(kind);
    const input = local(await file([{ a: 1, b: null }, "junk"]));
    expect((await druid.sample(linesRecipe(input), 3)).map(({ input }) => input.line)).toEqual([
      '{"a":1,"b":null}',
      "junk",
    ]);
    expect((await druid.sample(rowsRecipe(input, { type: "json" }), 3)).map(({ input }) => input)).toEqual([
      { a: 1, b: null },
      null,
    ]);
  });

  test("emptying leaves a tombstone, and marking segments takes it back", async () => {
    const { druid, name, settings, until, load, run, rows, visible } = setUp(kind);
    await load([...rowsIn(0, 3), ...rowsIn(1, 4)]);
    const old = (await visible()).get(hour(0).start);
    await run(emptyingTask(unique("emptying"), settings, [hour(0)]));
    const tombstones = (await visible()).get(hour(0).start);
    expect(tombstones).toMatchObject([{ tombstone: true }]);
    expect(await rows()).toEqual([0, 4]);

    await druid.mark(name, idsOf([...old, ...tombstones]), "Unused");
    expect((await druid.unusedSegmentIds(name, hour(0))).sort()).toEqual(idsOf([...old, ...tombstones]));
    await until(async () => {
      await druid.mark(name, idsOf(old), "Used");
      expect([...(await druid.rowsByPeriod(name, [hour(0), hour(1)], "UTC")).values()]).toEqual([3, 4]);
    });
  });

  test("compaction keeps the rows, and one period inside it can be replaced or rebuilt", async () => {
    const { name, settings, load, run, rows, visible, compact } = setUp(kind);
    await load([...rowsIn(0, 3), ...rowsIn(1, 4)]);
    await compact();
    expect((await visible()).get(hour(1).start)).toMatchObject([{ compacted: true, start: hour(0).start }]);
    await load(rowsIn(1, 6));
    expect(await rows()).toEqual([3, 6]);

    const reindex = loadTask(unique("reindex"), reindexSettings(settings, { ...settings, dimensions: [] }), {
      inputSource: segmentsOf(name, hour(0)),
      periods: [hour(0)],
      clean: true,
      unparseable: 0,
    });
    await run(reindex);
    expect((await visible()).get(hour(0).start)).toMatchObject([{ compacted: false, end: hour(0).end }]);
    expect(await rows()).toEqual([3, 6]);
  });
});
