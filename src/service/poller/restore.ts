import { difference, union } from "es-toolkit";
import { isRetained } from "../../model/retention";
import type { Run } from "../../model/run";
import { idsOf } from "../../model/segment";
import { startsOf } from "../../model/span";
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
  if ("refused" in planned) return planned;
  for (const { id } of planned.revive) {
    if (!(await druid.segmentExists(datasource, id)))
      return { refused: "Druid has since deleted the segments that the run replaced." };
  }
  return planned;
}

/** A rollback or an undo. It repeats until it sees the old segments both used and served. */
export async function restore(pass: Pass, run: Run): Promise<undefined> {
  const { ledger, druid } = pass;
  const { settings } = ledger.revision;
  const planned = await planRestoration(pass, run);
  const periods = () => ledger.periodsAt(startsOf(run.periods));
  if ("refused" in planned) {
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

  if ((await servedPeriods(pass, run.periods, planned.visible)).size < run.periods.length) return;
  if (run.kind !== "undo") return fallShort(pass, run);
  const restored = await periods();
  await ledger.write(
    undone(run, restored, surroundingsIn(await partitionsAround(pass, restored), settings), pass.now()),
  );
}
