import { emptyCensus, type InputFile, isEmpty, isUncounted, type Partition } from "../model/partition";
import type { Entry, Input, Period } from "../model/period";
import type { Retry } from "../model/retry";
import type { Run } from "../model/run";
import type { Revision } from "../model/settings";
import type { Wait } from "../model/wait";
import { assess, type Need } from "./assess";
import { differenceOf } from "./difference";
import { type Share, share } from "./share";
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

export interface Target {
  period: Period;
  inputs: Input[];
  rows: number;
}

/** A run that should start when there is a slot for it. */
export interface Proposal {
  kind: "census" | "load" | "emptying" | "reindex";
  live: boolean;
  targets: Target[];
  /** The partitions that must not change under it, and those of their files that it reads. */
  partitions: Partition[];
  files: InputFile[];
}

export interface Plan {
  /** Every period of the slice, with its state and the reason for it. */
  periods: Period[];
  /** Partitions that are counted without a task, because they have no bytes. */
  partitions: Partition[];
  /** Live data first, then the newest. */
  proposals: Proposal[];
}

type Work = Share & Omit<Proposal, "targets"> & { target?: Target };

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
  for (const partition of due.filter((each) => !isEmpty(each))) {
    const live = partition.live && isUncounted(partition);
    const files = partition.files.filter(({ size }) => size > 0);
    work.push({
      kind: "census",
      live,
      partitions: [partition],
      files,
      span: partition,
      group: `census ${live}`,
      limit: limitOf(partition),
    });
  }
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

const limitOf = ({ retry }: { retry: Retry | null }) => retry?.shareLimit ?? Infinity;

function workFor(target: Target, next: "load" | "reindex", { related, countIn }: Surroundings): Work {
  const { period, inputs, rows } = target;
  const { live, entry } = period;
  const common = { target, live, span: period, limit: limitOf(period) };
  if (next === "reindex")
    return { ...common, kind: next, partitions: [], files: [], group: `reindex ${entry?.revision}` };
  const kind = rows > 0 ? "load" : "emptying";
  const read = new Set(inputs.map((input) => input.partition));
  const partitions = related.filter(({ start }) => read.has(start));
  // Of a neighbour, only the files that hold rows for this period.
  const files = partitions.flatMap(
    (partition) => countIn(partition)?.files.flatMap((index) => partition.files[index] ?? []) ?? [],
  );
  return { ...common, kind, partitions, files, group: `${kind} ${live}` };
}

function proposalsFor(work: Work[], readsDruid: boolean): Proposal[] {
  // A task reads segments by one interval, so a gap between its periods would be read for nothing.
  const runs = share(work, { adjacentOnly: ({ kind }) => readsDruid || kind === "reindex" });
  const proposals = runs.map((items): Proposal => {
    const { kind, live } = items[0] as Work;
    return {
      kind,
      live,
      targets: items.flatMap(({ target }) => target ?? []),
      partitions: [...new Set(items.flatMap(({ partitions }) => partitions))],
      files: [...new Set(items.flatMap(({ files }) => files))],
    };
  });
  return proposals.sort((a, b) => Number(b.live) - Number(a.live));
}
