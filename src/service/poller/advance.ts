import type { Run } from "../../model/run";
import { censusFailed, readCensus } from "./census";
import { fallShort, loadEnded, verifyLoad } from "./load";
import { move, type Pass } from "./pass";
import { restore } from "./restore";

/** The one state machine of every kind of run. Takes it as far as it can go now. Safe to repeat after a crash. */
export async function advance(pass: Pass, start: Run): Promise<void> {
  let run: Run | undefined = start;
  while (run) run = await step(pass, run);
}

/** Returns the run if it has moved to a state from which it may move again at once. */
async function step(pass: Pass, run: Run): Promise<Run | undefined> {
  switch (run.state) {
    case "recorded": {
      const { state } = await pass.druid.taskStatus(run.id);
      return state === "unknown" ? submit(pass, run) : move(pass, run, "submitted");
    }
    case "submitted": {
      const status = await pass.druid.taskStatus(run.id);
      if (status.state === "running") return undefined;
      const error =
        status.state === "failed"
          ? status.error
          : status.state === "unknown"
            ? "Druid has no record of the task."
            : null;
      if (run.kind !== "census") return loadEnded(pass, run, error);
      return error === null ? move(pass, run, "published") : censusFailed(pass, run, error);
    }
    case "published":
      return run.kind === "census" ? readCensus(pass, run) : verifyLoad(pass, run);
    case "restoring":
      return restore(pass, run);
    default:
      return undefined;
  }
}

export async function submit(pass: Pass, run: Run): Promise<undefined> {
  if (!run.task) throw new Error(`Run ${run.id} was recorded without a task`);
  const { refused } = await pass.druid.submit(run.task);
  const error = `Druid refused the task: ${refused}`;
  if (refused === null) await move(pass, run, "submitted");
  else if (run.kind === "census") await censusFailed(pass, run, error);
  else await fallShort(pass, { ...run, failure: { cause: "task", error } });
}
