import { doubted, type Partition } from "../model/partition";
import type { Period } from "../model/period";
import { retryAfter } from "../model/retry";
import { moved, type Run, type RunPeriod } from "../model/run";
import { idsOf, type Segment } from "../model/segment";
import type { Revision } from "../model/settings";
import { type Changes, stirred } from "./changes";
import { candidatesFor, type Surroundings, versionsOf } from "./surroundings";

/** How each end of a run changes the ledger. `periods` are the run's own, as they stand now. */

function eachPeriod(
  run: Run,
  periods: Period[],
  change: (period: Period, planned: RunPeriod) => Partial<Period>,
): Period[] {
  const planned = new Map(run.periods.map((each) => [each.start, each]));
  return periods.map((period) => {
    const changed = change(period, planned.get(period.start) as RunPeriod);
    return stirred({ ...period, ...changed, generation: period.generation + 1 });
  });
}

export function succeeded(
  run: Run,
  periods: Period[],
  { settings }: Revision,
  segments: Map<number, Segment[]>,
  now: number,
): Changes {
  return {
    runs: [moved(run, "succeeded", now)],
    periods: eachPeriod(run, periods, (period, { inputs, expected, order }) => ({
      entry: {
        revision: run.revision,
        shape: settings.shape,
        run: run.id,
        rows: expected,
        inputs,
        segments: idsOf(segments.get(period.start) ?? []),
      },
      hold: null,
      retry: null,
      // An order placed while the run was open may want more than the run did.
      order: period.order?.id === order ? null : period.order,
    })),
  };
}

/** The periods are as they were before the run, because it published nothing or has been rolled back. */
export function fellShort(run: Run, periods: Period[], read: Partition[], now: number): Changes {
  const { cause, error } = run.failure ?? { cause: "task", error: "" };
  return {
    runs: [moved(run, run.state === "restoring" ? "rolled-back" : "failed", now)],
    periods: eachPeriod(run, periods, ({ retry }) =>
      cause === "input-changed" ? {} : { retry: retryAfter(retry, error, periods.length, now) },
    ),
    // A wrong sum means that the load or the census misread, so both are done again.
    partitions: cause === "wrong-sum" ? read.map(doubted) : [],
  };
}

export function undone(
  run: Run,
  periods: Period[],
  surroundingsOf: (period: Period) => Surroundings,
  now: number,
): Changes {
  return {
    runs: [moved(run, "succeeded", now)],
    periods: eachPeriod(run, periods, (period, { before }) => {
      const restored = { ...period, entry: before.entry };
      const versions = versionsOf([period, restored].flatMap((each) => candidatesFor(each, surroundingsOf(period))));
      const hold =
        before.hold && before.hold.by !== "undo"
          ? before.hold
          : { by: "undo" as const, run: run.undoes ?? "", versions };
      return { entry: before.entry, hold, order: null, retry: null };
    }),
  };
}

/** What Druid holds is no longer known, so nothing more is written there until someone decides. */
export function stranded(run: Run, periods: Period[], error: string, now: number): Changes {
  const failure = {
    cause: "task" as const,
    error: `${run.failure?.error ?? ""} It could not be taken back: ${error}`.trim(),
  };
  const isUntouched = run.kind === "undo" && run.dropping.length === 0;
  return {
    runs: [moved({ ...run, failure }, "failed", now)],
    periods: eachPeriod(run, periods, () =>
      isUntouched ? {} : { hold: { by: "failed-rollback", error }, order: null },
    ),
  };
}
