import { label } from "./calendar";
import type { Hold } from "./period";
import type { RunKind, RunState } from "./run";
import { count, listOf } from "./words";

/** Why a period is in its state, wherever that is not simply "loaded". */
export type Wait =
  | { for: "first-look" }
  | { for: "input"; ready: number; of: number; lacking: string[] }
  | { for: "census"; folder: string }
  | { for: "slot" }
  | { for: "cluster"; error: string }
  | { for: "resume" }
  | { for: "datasource"; datasource: string }
  | { for: "run"; kind: RunKind; state: RunState; stalled: string | null }
  | { for: "retry"; at: number; error: string }
  | { for: "fix"; fault: string }
  | { for: "confirmation"; cause: string; rows: number }
  | { for: "backfill"; hold: Hold }
  | { for: "new-shape"; revision: number }
  | { for: "nothing"; because: "sealed"; folder: string }
  | { for: "nothing"; because: "expired" | "rows-elsewhere" };

/** The one wording of each wait, for the browser and the CLI alike. */
export function explain(wait: Wait): string {
  switch (wait.for) {
    case "first-look":
      return "Henge is about to look at the source";
    case "input":
      return wait.of > 1 && wait.ready < wait.of
        ? `Waiting, ${wait.ready} of ${wait.of} partitions are ready: ${listOf(wait.lacking, 3)}`
        : listOf(wait.lacking, 3);
    case "census":
      return `Counting the rows of ${wait.folder}`;
    case "slot":
      return "Ready, and waiting for a slot in Druid";
    case "cluster":
      return `${wait.error} Loading resumes by itself when it is back.`;
    case "resume":
      return "Ready, and waiting for the ingestion to be resumed";
    case "datasource":
      return `Druid already has a datasource named ${wait.datasource} that Henge did not create, so Henge will not write to it`;
    case "run":
      return wait.stalled ?? explainRun(wait.kind, wait.state);
    case "retry":
      return `The last attempt failed, and the next is at ${label(wait.at, "UTC", "second")}: ${wait.error}`;
    case "fix":
      return wait.fault;
    case "confirmation":
      return `${wait.cause}. The period keeps its ${count(wait.rows, "row")} until the input is fixed, or a backfill that removes them is confirmed.`;
    case "backfill":
      return explainHold(wait.hold);
    case "new-shape":
      return `Loaded under revision ${wait.revision}. Backfill or reindex it to apply the approved one.`;
    case "nothing":
      if (wait.because === "sealed") {
        return `Sealed: ${wait.folder} has been deleted, in whole or in part, so the period keeps its rows and is not reloaded`;
      }
      return wait.because === "expired"
        ? "Druid's retention rules do not keep this period"
        : "Its partition has rows, but none to load in this period. If that is a surprise, check the time format and the filter.";
  }
}

function explainRun(kind: RunKind, state: RunState): string {
  if (state === "restoring") return kind === "undo" ? "Undoing the last run" : "Rolling back to the rows it had before";
  if (state === "published") return "Published, loading: waiting for Druid to serve the rows";
  return kind === "reindex" ? "Druid is rebuilding it from its segments" : "Druid is reading its input";
}

function explainHold(hold: Hold): string {
  switch (hold.by) {
    case "undo":
      return `Run ${hold.run} was undone. The period is held until its input changes or someone backfills it.`;
    case "outside":
      return `Changed outside Henge: Druid holds ${count(hold.found, "row")} where Henge had loaded ${hold.expected.toLocaleString("en-US")}. A backfill replaces them from the source.`;
    case "failed-rollback":
      return `A run went wrong and could not be rolled back: ${hold.error} A backfill replaces the period from the source.`;
  }
}
