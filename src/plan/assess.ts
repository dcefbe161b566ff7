import { sumBy } from "es-toolkit";
import { digest } from "../model/digest";
import { isReadable, type Partition } from "../model/partition";
import type { Entry, Input, Period, PeriodState } from "../model/period";
import { isLasting, type Retry } from "../model/retry";
import type { Settings } from "../model/settings";
import type { Wait } from "../model/wait";
import { faultOf } from "./fault";
import { candidatesFor, hasNews, type Surroundings, versionsOf } from "./surroundings";

/** What a period needs next. */
export type Need =
  | { next: "rest"; state: PeriodState; wait: Wait | null; until?: number }
  | { next: "census"; partitions: Partition[] }
  | { next: "load"; inputs: Input[]; rows: number }
  | { next: "reindex"; entry: Entry };

const rest = (state: PeriodState, wait: Wait | null): Need => ({ next: "rest", state, wait });

/** Decides one period that has no open run. Every rule that keeps rows from being lost or doubled is here. */
export function assess(period: Period, around: Surroundings, settings: Settings, now: number): Need {
  const { entry, order, hold } = period;
  if (period.expired) return rest("expired", { for: "nothing", because: "expired" });
  const candidates = candidatesFor(period, around);
  const lost = entry && lostInput(entry, around);
  const isBackfill = order?.kind === "backfill" && !lost;
  const isLifted = hold?.by === "undo" && hasNews(candidates, hold.versions);
  if (hold && !isBackfill && !isLifted) return rest("held", { for: "backfill", hold });
  if (entry && order?.kind === "reindex") return backoff(period.retry, now) ?? { next: "reindex", entry };

  if (entry) {
    // Reloading from what is left of a deleted input would erase the rest.
    if (lost) return rest(stateOf(entry, settings), { for: "nothing", because: "sealed", folder: lost.folder });
    if (!order && !hasNews(candidates, entry.inputs))
      return rest(stateOf(entry, settings), noteOn(entry, around, settings));
  }

  const lacking = candidates.filter((partition) => !isReadable(partition));
  if (lacking.length > 0) {
    const ready = around.own.filter(isReadable).length;
    return rest("waiting", {
      for: "input",
      ready,
      of: around.own.length,
      lacking: lacking.slice(0, 24).map(whyLacking),
    });
  }

  const isCounted = ({ census, fingerprint }: Partition) =>
    census?.fingerprint === fingerprint && census.shape === settings.shape;
  const fault = candidates.filter(isCounted).flatMap((partition) => faultOf(partition, settings) ?? [])[0];
  if (fault) return rest("failed", { for: "fix", fault });

  const uncounted = candidates.filter((partition) => !isCounted(partition));
  const failing = uncounted.flatMap((partition) => backoff(partition.retry, now) ?? [])[0];
  if (failing) return failing;
  // Late rows are likely next door. Counting there first saves loading twice, unless that count is in trouble.
  const next = around.near.filter(
    (partition) => isReadable(partition) && !isCounted(partition) && !partition.retry?.attempts,
  );
  if (uncounted.length + next.length > 0) return { next: "census", partitions: [...new Set([...uncounted, ...next])] };

  const inputs = inputsOf(candidates, around);
  const rows = sumBy(inputs, (input) => input.rows);
  const cause = entry && erasure(entry, inputs, around);
  if (entry && cause && order?.confirmed !== keyOf(inputs))
    return rest("failed", { for: "confirmation", cause, rows: entry.rows });
  return backoff(period.retry, now) ?? { next: "load", inputs, rows };
}

export function lostInput(entry: Entry, { related }: Surroundings): Partition | undefined {
  const fed = new Set(entry.inputs.filter((input) => input.rows > 0).map((input) => input.partition));
  return related.find((partition) => partition.state === "deleted" && fed.has(partition.start));
}

export function inputsOf(candidates: Partition[], { own, countIn }: Surroundings): Input[] {
  return candidates.flatMap((partition) => {
    const counted = countIn(partition);
    if (!counted && !own.includes(partition)) return [];
    return versionsOf([partition]).map((version) => ({ ...version, rows: counted?.rows ?? 0 }));
  });
}

export const keyOf = (inputs: Input[]): string => digest(inputs);

/**
 * Why loading these inputs would remove rows that nobody has asked to remove. It is not enough that some rows are
 * left: one late row from a neighbour would replace the whole period, and verify.
 */
function erasure(entry: Entry, inputs: Input[], { own, related }: Surroundings): string | undefined {
  if (entry.rows === 0) return undefined;
  const feeding = new Set(inputs.filter((input) => input.rows > 0).map((input) => input.partition));
  const stopped = new Set(
    entry.inputs.filter((input) => input.rows > 0 && !feeding.has(input.partition)).map((input) => input.partition),
  );
  for (const partition of related.filter(({ start }) => stopped.has(start))) {
    const { census, folder } = partition;
    if (census?.read === census?.rejected) return `The input is empty: ${folder} has no rows now`;
    if (own.includes(partition)) return `The input is empty: ${folder} has no rows for this period now`;
  }
  return feeding.size === 0 ? "The input is empty: no partition has rows for this period now" : undefined;
}

export const stateOf = (entry: Entry, { shape }: Settings): PeriodState =>
  entry.shape !== shape ? "outdated" : entry.rows > 0 ? "loaded" : "empty";

function noteOn(entry: Entry, { own }: Surroundings, { shape, periodSize, partitionSize }: Settings): Wait | null {
  if (entry.shape !== shape) return { for: "new-shape", revision: entry.revision };
  const isSurprising = entry.rows === 0 && periodSize === partitionSize && own.some(({ census }) => census?.read);
  return isSurprising ? { for: "nothing", because: "rows-elsewhere" } : null;
}

function backoff(retry: Retry | null, now: number): Need | undefined {
  if (!retry || retry.at <= now) return undefined;
  const wait: Wait = { for: "retry", at: retry.at, error: retry.error };
  return { next: "rest", state: isLasting(retry) ? "failed" : "queued", wait, until: retry.at };
}

function whyLacking({ state, folder, lacking, unreachable }: Partition): string {
  if (unreachable) return `${folder} cannot be reached: ${unreachable}`;
  if (state === "unseen") return "Henge is about to look at the source";
  if (state === "deleted") return `${folder} was deleted before it could be loaded`;
  return lacking ?? `${folder} does not exist yet`;
}
