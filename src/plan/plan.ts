import { emptyCensus, isEmpty, isUncounted, type Partition } from "../model/partition";
import type { Entry, Period } from "../model/period";
import type { Run } from "../model/run";
import type { Revision } from "../model/settings";
import type { Wait } from "../model/wait";
import { assess, type Need } from "./assess";
import { differenceOf } from "./difference";
import { censusOf, type Proposal, proposalsFor, type Work, workFor } from "./propose";
import { type Surroundings, surroundingsIn } from "./surroundings";

/** The part of an ingestion's ledger that needs attention, with every partition that bears on it. */
export interface Slice {
  revision: Revision;
  periods: Period[];
  partitions: Partition[];
  openRuns: Run[];
  /** Why no run can start, if none can. */
  blocked: Wait | null;
  now: number;
}

export interface Plan {
  /** Every period of the slice, with its state and the reason for it. */
  periods: Period[];
  /** Partitions that are counted without a task, because they have no bytes. */
  partitions: Partition[];
  /** Live data first, then the newest. */
  proposals: Proposal[];
}

/** Touches no database, network or clock. */
export function plan({ revision, periods, partitions, openRuns, blocked, now }: Slice): Plan {
  const { settings } = revision;
  const surroundingsOf = surroundingsIn(partitions, settings);
  const runOf = new Map(openRuns.flatMap((run) => run.periods.map(({ start }) => [start, run] as const)));
  const counting = new Set(
    openRuns.flatMap((run) => (run.kind === "census" ? run.reads.map(({ start }) => start) : [])),
  );
  const toCount = new Set(partitions.filter(isUncounted));
  const work: Work[] = [];
  const ready = blocked?.for === "resume" ? "waiting" : blocked?.for === "datasource" ? "failed" : "queued";

  const decide = (period: Period, around: Surroundings): Period => {
    const run = runOf.get(period.start);
    if (run) return blocked?.for === "cluster" ? inState(period, "running", blocked) : running(period, run);
    const need = assess(period, around, settings, now);
    if (need.next === "rest") return atRest(period, need);
    if (need.next === "census") {
      for (const partition of need.partitions) toCount.add(partition);
      const started = need.partitions.find(({ start }) => counting.has(start));
      const retries = need.partitions.flatMap(({ retry }) => (retry && retry.at > now ? retry.at : []));
      const wait: Wait = blocked ?? (started ? { for: "census", folder: started.folder } : { for: "slot" });
      return inState(period, ready, wait, retries.length > 0 ? Math.min(...retries) : null);
    }
    const { inputs, rows } = need.next === "load" ? need : need.entry;
    if (rows === 0 && !period.entry?.rows && ready === "queued") {
      // Nothing to write and nothing to remove, so there is no task to run.
      const entry: Entry = {
        revision: revision.number,
        shape: settings.shape,
        run: null,
        rows,
        inputs,
        segments: period.entry?.segments ?? [],
      };
      return decide(
        { ...period, entry, hold: null, order: null, retry: null, generation: period.generation + 1 },
        around,
      );
    }
    const queued = inState(period, ready, blocked ?? { for: "slot" });
    work.push(workFor({ period: queued, inputs, rows }, need.next, around));
    return queued;
  };

  const planned = periods.map((period) => {
    const around = surroundingsOf(period);
    const decided = decide({ ...period, live: isLive(period, around) }, around);
    return { ...decided, live: decided.live && decided.state === "queued", difference: differenceOf(decided, around) };
  });

  const due = [...toCount].filter(({ start, retry }) => !counting.has(start) && (retry?.at ?? 0) <= now);
  work.push(...due.filter((each) => !isEmpty(each)).map(censusOf));
  return {
    periods: planned,
    partitions: due
      .filter(isEmpty)
      .map((each) => ({ ...each, census: emptyCensus(each.fingerprint ?? "", settings.shape) })),
    proposals: blocked ? [] : proposalsFor(work, settings.source.kind === "druid"),
  };
}

/** Queued periods are read again whenever the planner runs, so only a wait for a time needs `planAt`. */
const inState = (period: Period, state: Period["state"], wait: Wait | null, planAt: number | null = null): Period => ({
  ...period,
  state,
  wait,
  planAt,
});

function atRest(period: Period, { state, wait, until }: Extract<Need, { next: "rest" }>): Period {
  // An order stands while something can still come of it.
  const stands = state === "waiting" || state === "queued" || state === "failed";
  return inState({ ...period, order: stands ? period.order : null }, state, wait, until);
}

export const running = (period: Period, { kind, state, stalled }: Run): Period =>
  inState(period, "running", { for: "run", kind, state, stalled });

function isLive({ order, entry }: Period, { related }: Surroundings): boolean {
  const loaded = new Set(entry?.inputs.map((input) => input.fingerprint));
  return !order && related.some(({ live, fingerprint }) => live && !loaded.has(fingerprint ?? ""));
}
