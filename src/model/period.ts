import type { Retry } from "./retry";
import type { Span } from "./span";
import type { Wait } from "./wait";

export const periodStates = [
  "waiting",
  "queued",
  "running",
  "loaded",
  "empty",
  "outdated",
  "failed",
  "held",
  "expired",
] as const;
export type PeriodState = (typeof periodStates)[number];

/** One version of a partition. */
export interface Version {
  partition: number;
  fingerprint: string;
}

export interface Input extends Version {
  rows: number;
}

/** The ledger's entry for a period: what Druid holds for it, and where that came from. */
export interface Entry {
  revision: number;
  shape: string;
  run: string | null;
  rows: number;
  inputs: Input[];
  segments: string[];
}

export type Hold =
  /** Lasts until some input is none of `versions`. */
  | { by: "undo"; run: string; versions: Version[] }
  /** These last until a backfill: the change may have been a privacy deletion. */
  | { by: "outside"; expected: number; found: number }
  | { by: "failed-rollback"; error: string };

/** A period's part in a backfill or reindex that someone ordered. */
export interface Order {
  id: string;
  kind: "backfill" | "reindex";
  /** The inputs for which the loss of its rows was shown and confirmed. */
  confirmed: string | null;
}

/** Where a period's rows differ from what its partitions hold now. */
export interface Difference {
  /** Counted, and yet to be loaded. */
  pending: number;
  /** Counted, and never to be loaded. */
  unplaced: number;
  /** Loaded from a version of a partition that has since been replaced. */
  kept: number;
}

export interface Period extends Span {
  state: PeriodState;
  wait: Wait | null;
  /** When the planner must next consider it, if nothing changes sooner. */
  planAt: number | null;
  live: boolean;
  entry: Entry | null;
  hold: Hold | null;
  order: Order | null;
  retry: Retry | null;
  /** Partitions that someone chose to load it without. They are added if they arrive. */
  waived: number[];
  expired: boolean;
  difference: Difference;
  /** Rises whenever its rows in Druid may have changed. Derived ingestions follow it. */
  generation: number;
}

export const newPeriod = ({ start, end }: Span): Period => ({
  start,
  end,
  state: "waiting",
  wait: { for: "first-look" },
  planAt: 0,
  live: false,
  entry: null,
  hold: null,
  order: null,
  retry: null,
  waived: [],
  expired: false,
  difference: { pending: 0, unplaced: 0, kept: 0 },
  generation: 0,
});
