import { sumBy } from "es-toolkit";
import { reindexSettings } from "../model/derive";
import { digest } from "../model/digest";
import { doubted, isUncounted, type Partition } from "../model/partition";
import type { Order, Period } from "../model/period";
import type { Settings } from "../model/settings";
import type { Span } from "../model/span";
import { explain } from "../model/wait";
import { assess, inputsOf, keyOf } from "./assess";
import { stirred } from "./changes";
import { faultOf } from "./fault";
import { candidatesFor, surroundingsIn } from "./surroundings";

export type Effect = "load" | "replace" | "empty" | "rebuild" | "wait" | "fail" | "skip";

/** What an order would do to one period. */
export interface Line extends Span {
  effect: Effect;
  /** The rows that it has now. */
  rows: number;
  reason: string | null;
}

export interface Draft {
  lines: Line[];
  reads: { partitions: number; files: number; bytes: number };
  /** Periods with rows to lose whose new input is still being counted. Their lines may yet change. */
  counting: number;
  /** Names the emptyings in `lines`. Confirming with it confirms those and no others. */
  token: string;
  /** The periods with the order placed, and the partitions to count afresh. */
  periods: Period[];
  partitions: Partition[];
}

export interface BackfillChoice {
  all: boolean;
  /** Load a period without those of its own partitions that have not arrived. */
  withoutMissing: boolean;
}

/** Asks the planner's own `assess` what each period would need if it were ordered. */
export function draftBackfill(
  id: string,
  choice: BackfillChoice,
  periods: Period[],
  partitions: Partition[],
  settings: Settings,
): Draft {
  const surroundingsOf = surroundingsIn(partitions, settings);
  const order: Order = { id, kind: "backfill", confirmed: null };
  const read = new Set<Partition>();
  const suspect = new Set<Partition>();
  const ordered: Period[] = [];
  let counting = 0;

  const wanted = periods.filter((period) => choice.all || !isDone(period));
  const lines = wanted.map((period): Line => {
    const around = surroundingsOf(period);
    const absent = around.own.filter(({ state }) => state !== "ready").map(({ start }) => start);
    const canWaive = choice.withoutMissing && absent.length < around.own.length;
    const next = stirred({ ...period, order, retry: null, waived: canWaive ? absent : period.waived });
    const candidates = candidatesFor(next, around);
    // At the end of time no backoff is left, just as none will be once the order clears it.
    const need = assess(next, around, settings, Infinity);
    const wait = need.next === "rest" ? need.wait : null;
    const line = (effect: Effect): Line => lineOf(period, effect, wait && explain(wait));
    if (need.next === "rest" && need.state !== "waiting" && need.state !== "failed") return line("skip");

    const confirmed = wait?.for === "confirmation" ? keyOf(inputsOf(candidates, around)) : null;
    ordered.push({ ...next, order: { ...order, confirmed } });
    if (wait?.for === "input") return line("wait");
    for (const partition of candidates) {
      read.add(partition);
      if (partition.retry || faultOf(partition, settings)) suspect.add(partition);
    }
    if (period.entry?.rows && candidates.some((each) => isUncounted(each) && !each.retry)) counting++;
    if (wait?.for === "confirmation") return lineOf(period, "empty", wait.cause);
    return line(wait ? "fail" : period.entry?.rows ? "replace" : "load");
  });

  const files = [...read].flatMap((partition) => partition.files);
  return {
    lines,
    reads: { partitions: read.size, files: files.length, bytes: sumBy(files, ({ size }) => size) },
    counting,
    token: digest(ordered.flatMap(({ start, order }) => (order?.confirmed ? [start, order.confirmed] : []))),
    periods: ordered,
    partitions: [...suspect].map(doubted),
  };
}

/** Loaded under the approved revision, or about to be. */
const isDone = ({ state }: Period) => state === "loaded" || state === "empty" || state === "running";

export function draftReindex(
  id: string,
  periods: Period[],
  settings: Settings,
  settingsOf: Map<number, Settings>,
): Draft {
  const refusals = new Map([...settingsOf].map(([revision, old]) => [revision, reindexSettings(old, settings)]));
  const ordered: Period[] = [];
  const lines = periods.flatMap((period): Line[] => {
    const { entry, state, wait } = period;
    if (!entry || entry.shape === settings.shape) return [];
    if (state === "held" || state === "expired" || state === "running")
      return [lineOf(period, "skip", wait && explain(wait))];
    const derived = refusals.get(entry.revision);
    if (derived && "refused" in derived) return [lineOf(period, "fail", `It cannot be reindexed: ${derived.refused}.`)];
    ordered.push(stirred({ ...period, order: { id, kind: "reindex", confirmed: null }, retry: null }));
    return [lineOf(period, "rebuild", null)];
  });
  return {
    lines,
    reads: { partitions: 0, files: 0, bytes: 0 },
    counting: 0,
    token: "",
    periods: ordered,
    partitions: [],
  };
}

const lineOf = ({ start, end, entry }: Period, effect: Effect, reason: string | null): Line => ({
  start,
  end,
  effect,
  rows: entry?.rows ?? 0,
  reason,
});
