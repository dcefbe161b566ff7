import { difference, intersection, union } from "es-toolkit";
import { isRetained } from "../../model/retention";
import type { Run } from "../../model/run";
import { idsOf } from "../../model/segment";
import { hullOf, startsOf } from "../../model/span";
import { stranded, undone } from "../../plan/conclude";
import { type Restoration, restoration } from "../../plan/restore";
import { surroundingsIn } from "../../plan/surroundings";
import { servedPeriods } from "./broker";
import { fallShort } from "./load";
import { type Pass, partitionsAround } from "./pass";

/** What it would take, as Druid is now, to put a run's periods back as they were before it. */
export async function planRestoration({ ledger, druid, now }: Pass, run: Run): Promise<Restoration> {
  const { datasource } = ledger.revision.settings;
  const rules = await druid.rules(datasource);
  // Druid would drop an expired period's segments as fast as they were brought back.
  const periods = run.periods.map((period) =>
    isRetained(rules, period, now()) ? period : { ...period, before: { ...period.before, segments: [] } },
  );
  const planned = restoration({ ...run, periods }, await druid.usedSegments(datasource, periods));
  if ("refused" in planned || planned.revive.length === 0) return planned;
  const gone = difference(idsOf(planned.revive), await druid.unusedSegmentIds(datasource, hullOf(planned.revive)));
  // Another poller may have revived them since they were listed.
  const isKilled = gone.length > 0 && difference(gone, idsOf(await druid.usedSegments(datasource, periods))).length > 0;
  return isKilled ? { refused: "Druid has since deleted the segments that the run replaced." } : planned;
}

/** Druid unloads segments one by one, so old ones can show for a moment on their own way out. */
const steadyMs = 1000;

/** A rollback or an undo. It repeats until it sees the old segments both used and served. */
export async function restore(pass: Pass, run: Run): Promise<undefined> {
  const { ledger, druid } = pass;
  const { settings } = ledger.revision;
  const planned = await planRestoration(pass, run);
  const periods = () => ledger.periodsAt(startsOf(run.periods));
  if ("refused" in planned) {
    // Halfway, the periods have no rows at all. The run's own are better than none.
    if (run.dropping.length > 0) {
      await ledger.write({ runs: [run] });
      const dropped = await druid.unusedSegmentIds(settings.datasource, hullOf(run.periods));
      await druid.mark(settings.datasource, intersection(run.dropping, dropped), "Used");
    }
    await ledger.write(stranded(run, await periods(), planned.refused, pass.now()));
    return;
  }

  const [drop, revive] = [idsOf(planned.drop), idsOf(planned.revive)];
  if (drop.length + revive.length > 0) {
    // Recorded first. A poller that has fallen behind fails here, before it can drop a later run's segments.
    if (difference(drop, run.dropping).length > 0)
      await ledger.write({ runs: [{ ...run, dropping: union(run.dropping, drop) }] });
    // In this order: Druid will not mark a segment used while a newer one hides it.
    await druid.mark(settings.datasource, drop, "Unused");
    await druid.mark(settings.datasource, revive, "Used");
    return;
  }

  const isServed = (await servedPeriods(pass, run.periods, planned.visible)).size === run.periods.length;
  const restoredAt = isServed ? (run.restoredAt ?? pass.now()) : null;
  if (restoredAt !== run.restoredAt) await ledger.write({ runs: [{ ...run, restoredAt }] });
  if (restoredAt === null || pass.now() < restoredAt + steadyMs) return;
  if (run.kind !== "undo") return fallShort(pass, run);
  const restored = await periods();
  await ledger.write(
    undone(run, restored, surroundingsIn(await partitionsAround(pass, restored), settings), pass.now()),
  );
}
