import { label } from "../../model/calendar";
import { HengeError } from "../../model/errors";
import { newRun, type Run } from "../../model/run";
import { hullOf, startsOf } from "../../model/span";
import { running } from "../../plan/plan";
import { inspectAll } from "./inspect";
import { type Pass, runId } from "./pass";
import { planRestoration } from "./restore";

/** The run that would take another back. Throws if that could lose anything but what the other run loaded. */
export async function draftUndo(pass: Pass, target: Run): Promise<Run> {
  const { ledger } = pass;
  const { zone, periodSize } = ledger.revision.settings;
  const refuse = (why: string) => new HengeError("conflict", `Run ${target.id} cannot be undone: ${why}`);
  if (target.kind === "census") throw refuse("a census changes nothing.");
  if (target.kind === "undo") throw refuse("it is an undo itself. Backfill its periods to load them again.");
  if (target.state !== "succeeded")
    throw refuse(`it is ${target.state}, and only a run that succeeded has anything to undo.`);

  const undecided = startsOf(await inspectAll(pass, hullOf(target.periods)));
  for (const { start, state, entry, hold, expired } of await ledger.periodsAt(startsOf(target.periods))) {
    const period = label(start, zone, periodSize);
    if (state === "running") throw refuse(`a later run is open on ${period}.`);
    if (undecided.includes(start))
      throw refuse(`${period} has new segments that Druid is still loading. Try again shortly.`);
    if (expired) throw refuse(`${period} has expired.`);
    if (entry?.run === target.id && hold?.by !== "failed-rollback") continue;
    if (hold?.by === "undo" && hold.run === target.id) throw refuse("it has been undone already.");
    throw refuse(entry?.run ? `${period} now holds the rows of run ${entry.run}.` : `${period} has changed since.`);
  }

  const periods = target.periods.map((period) => ({
    ...period,
    expected: period.before.entry?.rows ?? 0,
    order: null,
  }));
  const run = newRun(
    {
      id: runId(pass, "undo"),
      kind: "undo",
      state: "restoring",
      revision: ledger.revision.number,
      periods,
      undoes: target.id,
      published: target.published,
    },
    pass.now(),
  );
  const planned = await planRestoration(pass, run);
  if ("refused" in planned) throw refuse(planned.refused);
  return run;
}

export async function startUndo({ ledger }: Pass, run: Run, by: string): Promise<void> {
  const periods = (await ledger.periodsAt(startsOf(run.periods))).map((period) => running(period, run));
  await ledger.write({
    runs: [run],
    periods,
    audit: { actor: by, action: "undo", subject: `Ingestion ${ledger.name}`, detail: { run: run.undoes } },
  });
}
