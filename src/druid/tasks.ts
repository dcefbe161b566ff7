import { z } from "zod";
import type { SlotUse, TaskReport, TaskStatus, UnparsedLine } from "../model/report";
import type { Task } from "../model/run";
import { type Call, OV } from "./http";

const capacity = z.object({ currentClusterCapacity: z.number(), usedClusterCapacity: z.number() });

const status = z.object({
  status: z.object({ statusCode: z.enum(["RUNNING", "SUCCESS", "FAILED"]), errorMsg: z.string().nullish() }),
});

const event = z.object({ input: z.string().nullable(), details: z.array(z.string()) });

const report = z.object({
  ingestionStatsAndErrors: z.object({
    payload: z.object({
      rowStats: z.object({
        buildSegments: z.object({ processed: z.number(), processedWithError: z.number(), unparseable: z.number() }),
      }),
      unparseableEvents: z.object({ buildSegments: z.array(event).nullish() }),
      errorMsg: z.string().nullish(),
    }),
  }),
});

/** The line comes first in the message and may hold anything, so only its end is trusted. */
function lineOf({ input, details: [message = ""] }: z.infer<typeof event>): UnparsedLine[] {
  const [, uri, line] = /\(Path: (\S+), Record: \d+, Line: (\d+)\)$/.exec(message) ?? [];
  return uri ? [{ file: decodeURIComponent(new URL(uri).pathname), line: Number(line), text: input ?? "" }] : [];
}

const withoutStack = (error: string) => error.replace(/\n\t.*/g, "").trim();

export function tasks(call: Call) {
  const taskStatus = async (id: string): Promise<TaskStatus> => {
    const reply = await call("overlord", `${OV}/task/${id}/status`);
    if (reply.status === 404) return { state: "unknown" };
    const { statusCode, errorMsg } = reply.as(status).status;
    if (statusCode === "FAILED") return { state: "failed", error: withoutStack(errorMsg ?? "Druid gave no reason") };
    return { state: statusCode === "SUCCESS" ? "succeeded" : "running" };
  };

  return {
    taskStatus,

    /** The tasks are listed first, so that one which starts in between is never missing from `used`. */
    async slots(): Promise<SlotUse> {
      const running = (await call("overlord", `${OV}/runningTasks`)).as(z.array(z.object({ id: z.string() })));
      const reply = (await call("overlord", `${OV}/totalWorkerCapacity`)).as(capacity);
      return {
        total: reply.currentClusterCapacity,
        used: reply.usedClusterCapacity,
        running: running.map(({ id }) => id),
      };
    },

    /** Safe to repeat: a task whose id Druid already has counts as accepted. */
    async submit(task: Task): Promise<{ refused: string | null }> {
      const reply = await call("overlord", `${OV}/task`, task);
      // A repeated id is refused under two different codes, so every refusal is looked up.
      if (reply.status === 400)
        return { refused: (await taskStatus(task.id)).state === "unknown" ? reply.error() : null };
      reply.as(z.object({ task: z.literal(task.id) }));
      return { refused: null };
    },

    async taskReport(id: string): Promise<TaskReport | null> {
      const reply = await call("overlord", `${OV}/task/${id}/reports`);
      const payload =
        reply.status === 404
          ? undefined
          : report.safeParse(reply.as(z.unknown())).data?.ingestionStatsAndErrors.payload;
      if (!payload) return null;
      const { processed, processedWithError, unparseable } = payload.rowStats.buildSegments;
      const events = payload.unparseableEvents.buildSegments ?? [];
      const unlocated = events
        .filter((each) => lineOf(each).length === 0)
        .map(({ details }) => details.join(" ").slice(0, 300));
      return {
        stored: processed + processedWithError,
        unparseable,
        unparsed: events.flatMap(lineOf),
        unlocated,
        error: payload.errorMsg ?? null,
      };
    },
  };
}
