/** What Druid says of a task and of a census's output. */

export interface SlotUse {
  total: number;
  used: number;
  /** The ids of the tasks that use them. */
  running: string[];
}

export type TaskStatus = { state: "unknown" | "running" | "succeeded" } | { state: "failed"; error: string };

/** A line that Druid could not parse at all, so that it is in the task's report and not in its output. */
export interface UnparsedLine {
  file: string;
  line: number;
  text: string;
}

export interface TaskReport {
  stored: number;
  unparseable: number;
  /** The last of the unparseable lines, as many as the task was told to keep. */
  unparsed: UnparsedLine[];
  /** Failures that name no line, such as a faulty header. Druid skips the whole file for one. */
  unlocated: string[];
  /** In full. A task's status has only the start of it. */
  error: string | null;
}

export interface CensusRow {
  file: string;
  period: number;
  verdict: string;
  lines: number;
  rows: number;
  /** For each watched column, the lines that have a value in it. */
  present: number[];
}
