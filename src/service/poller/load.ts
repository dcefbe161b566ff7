import { label } from "../../model/calendar";
import type { Run, RunPeriod } from "../../model/run";
import { type Segment, visibleIn } from "../../model/segment";
import { countMetric } from "../../model/settings";
import { contains, startsOf } from "../../model/span";
import { count } from "../../model/words";
import { fellShort, succeeded } from "../../plan/conclude";
import { servedRows } from "./broker";
import { recheck } from "./look";
import { move, type Pass, stall } from "./pass";

async function visibleNow({ ledger, druid }: Pass, { periods }: Run) {
  return visibleIn(await druid.usedSegments(ledger.revision.settings.datasource, periods), periods);
}

/** No API lists a task's segments. They are those visible now that were not before. */
const freshIn = (visible: Map<number, Segment[]>, { start, before }: RunPeriod) =>
  visible.get(start)?.filter(({ id }) => !before.segments.some((old) => old.id === id)) ?? [];

/** The task of a load or reindex is over. Whatever it says of itself, what counts is what it published. */
export async function loadEnded(pass: Pass, ended: Run, error: string | null): Promise<Run | undefined> {
  const visible = await visibleNow(pass, ended);
  const fresh = ended.periods.flatMap((period) =>
    freshIn(visible, period).filter((segment) => contains(period, segment)),
  );
  const [published = null] = fresh.flatMap(({ compacted, version }) => (compacted ? [] : version)).sort();
  const run = { ...ended, published };

  if (error !== null) {
    const failed: Run = { ...run, failure: { cause: "task", error } };
    if (fresh.length > 0) return move(pass, failed, "restoring");
    // A coarser segment made meanwhile may be of the old rows or of the task's. Only their number can tell.
    const merged = run.periods.filter((period) => freshIn(visible, period).length > 0);
    const rows = await servedRows(pass, merged, visible);
    if (rows.size < merged.length) return undefined;
    const isAsBefore = merged.every(({ start, before }) => rows.get(start) === (before.entry?.rows ?? 0));
    return isAsBefore ? fallShort(pass, failed) : move(pass, failed, "restoring");
  }
  const { changed, stalled } = await recheck(pass, run);
  if (stalled) return stall(pass, run, stalled);
  if (!changed[0]) return move(pass, run, "published");
  return move(
    pass,
    { ...run, failure: { cause: "input-changed", error: `${changed[0].folder} changed while it was being read.` } },
    "restoring",
  );
}

/** Succeeds only when the Broker itself returns the expected rows, from the run's segments, for every period. */
export async function verifyLoad(pass: Pass, run: Run): Promise<Run | undefined> {
  const { ledger } = pass;
  const { zone, periodSize } = ledger.revision.settings;
  const rollBack = ({ start, expected }: RunPeriod, found: string) => {
    const error = `${label(start, zone, periodSize)} should have ${count(expected, "row")}, and Druid ${found}.`;
    return move(pass, { ...run, failure: { cause: "wrong-sum", error } }, "restoring");
  };

  const visible = await visibleNow(pass, run);
  const untouched = run.periods.find((period) => freshIn(visible, period).length === 0);
  if (untouched) return rollBack(untouched, "published nothing for it");

  const rows = await servedRows(pass, run.periods, visible);
  const wrong = run.periods.find(({ start, expected }) => (rows.get(start) ?? expected) !== expected);
  if (wrong) return rollBack(wrong, `returned ${rows.get(wrong.start)?.toLocaleString("en-US")}`);
  if (rows.size < run.periods.length) return undefined;

  const revision = { number: run.revision, settings: await ledger.settingsOf(run.revision) };
  const { datasource, dimensions, metrics } = revision.settings;
  const columns = [countMetric, ...[...dimensions, ...metrics].map(({ name }) => name)];
  if (run.periods.some(({ expected }) => expected > 0) && !(await pass.druid.isKnownToSql(datasource, columns)))
    return undefined;
  await ledger.write(succeeded(run, await ledger.periodsAt(startsOf(run.periods)), revision, visible, pass.now()));
  return undefined;
}

export async function fallShort({ ledger, now }: Pass, run: Run): Promise<undefined> {
  const [periods, read] = [
    await ledger.periodsAt(startsOf(run.periods)),
    await ledger.partitionsAt(startsOf(run.reads)),
  ];
  await ledger.write(fellShort(run, periods, read, now()));
}
