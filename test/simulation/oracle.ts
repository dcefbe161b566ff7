import assert from "node:assert/strict";
import { groupBy, sumBy } from "es-toolkit";
import { iso } from "../../src/model/span";

const idsOf = (rows) =>
  rows
    .map(({ id }) => id)
    .sort((a, b) => a - b)
    .join();
const covers = ({ start, end }, time) => start <= time && time < end;

/** Judges Henge by what the producer wrote and what Druid serves. It shares no rule with the planner. */
export function oracle({ datasource, druid, ledger, partitions }) {
  /** By period start: the rows that it was last seen to hold at rest, and what people have done to it since. */
  const settled = new Map();
  const lastRun = new Map();
  const everErased = new Set();
  const mayLose = new Set();
  const erasedByHand = new Set();

  const filters = (revision) => ledger.revisions[revision - 1].filter.length > 0;
  const rowsFor = (version, period, revision) =>
    version.rows.filter((row) => covers(period, Date.parse(row.ts)) && !(filters(revision) && row.is_test));
  const related = (period) =>
    partitions.filter(
      (each) =>
        covers(period, each.start) ||
        each.versions.some(({ rows }) => rows.some(({ ts }) => covers(period, Date.parse(ts)))),
    );
  const truthOf = (period, revision) =>
    related(period).flatMap(({ current }) => (current ? rowsFor(current, period, revision) : []));
  const isStranded = (period) => period.hold?.by === "failed-rollback";

  /** Each partition's rows are all of those of one good version, and none was lost to bad input. */
  function checkContent(period, rows) {
    const now = groupBy(rows, ({ from }) => from);
    const before = groupBy(settled.get(period.start) ?? [], ({ from }) => from);
    for (const partition of related(period)) {
      const mine = now[partition.start] ?? [];
      const isWhole = (version) =>
        version.kind === "good" && idsOf(rowsFor(version, period, period.entry.revision)) === idsOf(mine);
      const where = `${iso(period.start)} from ${partition.folder}`;
      if (mine.length > 0) assert(partition.versions.some(isWhole), `${where} holds part of a version, or a bad one`);
      else if (before[partition.start] && !mayLose.has(period.start)) {
        const lastHeld = partition.versions.findIndex(({ rows }) =>
          rows.some(({ id }) => id === before[partition.start][0].id),
        );
        assert(partition.versions.slice(lastHeld).some(isWhole), `${where} was erased`);
      }
    }
    settled.set(period.start, rows);
  }

  return {
    mayLose,
    erasedByHand,
    erased({ start }) {
      for (const set of [everErased, erasedByHand, mayLose]) set.add(start);
    },

    /** Called with every write to the ledger, at the moment that it is made. */
    wrote({ runs = [] }) {
      for (const tombstone of druid.used(datasource).filter(({ byTask }) => byTask)) {
        assert(mayLose.has(tombstone.start), `${iso(tombstone.start)} was emptied, and nobody confirmed it`);
        tombstone.byTask = false;
      }
      for (const run of runs.filter(
        ({ kind, state }) => kind !== "census" && ["succeeded", "rolled-back", "failed"].includes(state),
      )) {
        for (const period of run.periods.map(({ start }) => ledger.periods.get(start))) {
          if (isStranded(period)) {
            const isMerged = ({ start, end }) =>
              druid.used(datasource).some((each) => covers(each, start) && each.end - each.start > end - start);
            if (run.failure?.error.includes("taken back"))
              assert(run.periods.some(isMerged), `${run.id} could have been taken back`);
            mayLose.add(period.start);
            continue;
          }
          const rows = druid.usedRows(datasource, period);
          const before = run.periods.find(({ start }) => start === period.start).before;
          if (run.state !== "succeeded" || run.kind === "undo") {
            if (before.hold?.by !== "failed-rollback")
              assert.equal(rows.length, period.entry?.rows ?? 0, `${run.id} left ${iso(period.start)} changed`);
            if (run.kind === "undo" && run.state === "succeeded") {
              assert.equal(lastRun.get(period.start).pop(), run.undoes, `${run.id} undid more than one run`);
            }
            if (run.kind === "undo") settled.set(period.start, rows);
            continue;
          }
          assert(!erasedByHand.has(period.start), `${iso(period.start)} was erased by hand, and reloaded unasked`);
          assert.equal(
            idsOf(druid.servedRows(datasource, period)),
            idsOf(rows),
            `${iso(period.start)} turned green before it was served`,
          );
          assert.equal(rows.length, period.entry.rows, `${iso(period.start)} turned green with the wrong count`);
          checkContent(period, rows);
          lastRun.set(period.start, [...(lastRun.get(period.start) ?? []), run.id]);
          mayLose.delete(period.start);
        }
      }
    },

    /** Once everything has come to rest. With `isHealed`, no input is bad and no period has an excuse. */
    check(isHealed) {
      const newest = ledger.revisions.length;
      for (const period of ledger.periods.values()) {
        const { state, entry } = period;
        const rows = druid.servedRows(datasource, period);
        const name = `${iso(period.start)} (${state}, ${JSON.stringify(period.wait)})`;
        assert(!["queued", "running"].includes(state), `${name} never came to rest`);
        assert.equal(rows.length, entry?.rows ?? 0, `${name} does not hold what the ledger says`);
        const isGreen = ["loaded", "empty", "outdated"].includes(state);
        if (period.hold?.by === "outside")
          assert(everErased.has(period.start), `${name} is held, and nobody touched it`);
        if (!isGreen) assert(period.wait, `${name} has no reason`);

        const isSound = related(period).every(
          ({ current, isDeleted, versions }) =>
            current && !isDeleted && (current.kind === "good" || versions.every(({ kind }) => kind === "empty")),
        );
        if (isHealed) assert(isGreen && entry.shape === ledger.revisions.at(-1).shape, `${name} did not heal`);
        if (isSound && state !== "held" && period.wait?.for !== "confirmation") {
          assert(isGreen, `${name} has sound input and is not loaded`);
          assert.equal(
            idsOf(rows),
            idsOf(truthOf(period, state === "outdated" ? entry.revision : newest)),
            `${name} is not exact`,
          );
        } else if (!mayLose.has(period.start) && !erasedByHand.has(period.start)) {
          assert.equal(idsOf(rows), idsOf(settled.get(period.start) ?? []), `${name} did not keep its rows`);
        }
      }

      const censuses = [...ledger.partitions.values()].flatMap(({ census }) => census ?? []);
      const periods = [...ledger.periods.values()];
      const outside = sumBy(
        censuses.flatMap(({ counts }) => counts),
        ({ period, rows }) => (ledger.periods.has(period) ? 0 : rows),
      );
      const accounted = sumBy(
        periods,
        ({ entry, difference: { pending, unplaced, kept } }) => (entry?.rows ?? 0) + pending + unplaced - kept,
      );
      assert.equal(
        accounted + outside + sumBy(censuses, ({ filtered, rejected }) => filtered + rejected),
        sumBy(censuses, ({ read }) => read),
        "the rows do not add up",
      );
      if (isHealed)
        assert.equal(
          sumBy(censuses, ({ read }) => read),
          sumBy(partitions, ({ current }) => current.rows.length),
          "not every row was read",
        );
    },
  };
}
