import type { Entry, Hold, Input, Version } from "./period";
import type { Segment } from "./segment";
import { intervalOf, type Span } from "./span";

export type RunKind = "census" | "load" | "reindex" | "undo";

/**
 * recorded → submitted → published → succeeded
 *                 ↘          ↓
 *       failed  ←  restoring → rolled-back
 *
 * An undo has no task. It starts at `restoring`, and ends as `succeeded`.
 */
export type RunState = "recorded" | "submitted" | "published" | "restoring" | "succeeded" | "rolled-back" | "failed";

export const slotStates: RunState[] = ["recorded", "submitted"];
export const openStates: RunState[] = [...slotStates, "published", "restoring"];

/** A period as it was before a run: all that is needed to put it back. */
export interface Before {
  entry: Entry | null;
  hold: Hold | null;
  segments: Segment[];
}

export interface RunPeriod extends Span {
  inputs: Input[];
  /** The rows that Druid must return for the period when the run is done. */
  expected: number;
  /** The backfill or reindex that it was run for. */
  order: string | null;
  before: Before;
}

/** Druid's description of what to read. */
export interface InputSource {
  type: string;
  [key: string]: unknown;
}

export const segmentsOf = (dataSource: string, span: Span): InputSource => ({
  type: "druid",
  dataSource,
  interval: intervalOf(span),
});

export interface Task {
  id: string;
  [key: string]: unknown;
}

export interface Run {
  /** Also the id of its task, which Druid accepts only once. */
  id: string;
  kind: RunKind;
  state: RunState;
  revision: number;
  startedAt: number;
  /** When it entered its state. */
  since: number;
  /** What it waits for, if that is not Druid. */
  stalled: string | null;
  /** Kept until Druid has it. */
  task: Task | null;
  /** The partitions that it reads, as they were when it was recorded. */
  reads: (Version & Span)[];
  periods: RunPeriod[];
  /** The version of the segments that it published, once seen. */
  published: string | null;
  /** The segments that a rollback or undo has resolved to mark unused. */
  dropping: string[];
  /** Since when the Broker has served the old segments again. */
  restoredAt: number | null;
  /** The run that an undo takes back. */
  undoes: string | null;
  failure: { cause: "input-changed" | "wrong-sum" | "task"; error: string } | null;
}

export const isOpen = (run: Run): boolean => openStates.includes(run.state);

export const moved = (run: Run, state: RunState, now: number): Run => ({
  ...run,
  state,
  since: now,
  stalled: null,
  task: null,
});

export const newRun = (run: Pick<Run, "id" | "kind" | "revision"> & Partial<Run>, now: number): Run => ({
  state: "recorded",
  startedAt: now,
  since: now,
  stalled: null,
  task: null,
  reads: [],
  periods: [],
  published: null,
  dropping: [],
  restoredAt: null,
  undoes: null,
  failure: null,
  ...run,
});
