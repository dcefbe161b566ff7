import type { IngestionState } from "../../model/ingestion";
import type { Partition } from "../../model/partition";
import type { Period } from "../../model/period";
import type { Run } from "../../model/run";
import type { Revision, Settings } from "../../model/settings";
import type { Span } from "../../model/span";
import type { Changes } from "../../plan/changes";
import type { AuditEntry } from "../audit";

/** Someone else wrote to the ledger since it was opened, so whatever was decided from it must be decided again. */
export class Superseded extends Error {}

export interface Write extends Changes {
  /** Has the planner reconsider every period. */
  replanAll?: boolean;
  claimed?: true;
  opened?: { revision: number; until: number };
  drop?: { periods: number[]; partitions: number[] };
  order?: Span & { id: string; kind: string; periods: number; orderedBy: string };
  audit?: AuditEntry;
}

/** One ingestion's ledger, as of the moment it was opened and this holder's own writes since. */
export interface Ledger {
  readonly name: string;
  readonly state: IngestionState;
  /** The approved revision. */
  readonly revision: Revision;
  readonly version: number;
  /** Whether the datasource is Henge's to write. */
  readonly claimed: boolean;
  readonly opened: { revision: number; until: number } | null;

  settingsOf(revision: number): Promise<Settings>;
  periodsAt(starts: number[]): Promise<Period[]>;
  /** In order. A period belongs to the span that it starts in. */
  periodsIn(span: Span, limit?: number): Promise<Period[]>;
  /** Those whose `planAt` has come. */
  stirredPeriods(now: number, limit: number): Promise<Period[]>;
  /** Every running period, and the queued ones that are first in line. */
  busyPeriods(limit: number): Promise<Period[]>;
  /** Those at these starts, and those that feed these periods. */
  partitionsAt(starts: number[], feeding?: number[]): Promise<Partition[]>;
  /** Those that need a census and may have one now, first in line first. */
  uncountedPartitions(now: number, limit: number): Promise<Partition[]>;
  /** The starts of all its partitions, or of those never looked at; newest first. */
  partitionStarts(which: "all" | "unseen"): Promise<number[]>;
  /** The first time after `now` at which a backoff ends. */
  nextDue(now: number): Promise<number>;
  openRuns(): Promise<Run[]>;

  /** All or nothing. Throws `Superseded` unless the ledger is still at `version`. */
  write(changes: Write): Promise<void>;
}
