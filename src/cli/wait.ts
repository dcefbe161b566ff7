import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "./client";
import { describeCounts, describeStatus } from "./describe-status";
import { note, type Output, print } from "./output";

export const waitHelp = "return when nothing is queued or running; exit 1 if a period has failed";

/** Shows progress until the ingestion is at rest, then prints its status and sets the exit code. */
export async function waitFor(
  client: Api,
  name: string,
  output: Output,
  range?: { from: string; to: string },
): Promise<void> {
  let shown = "";
  for (let pause = 100; ; pause = Math.min(pause * 1.2, 500)) {
    const status = await client.ingestions.status.query({ name, ...range, newest: 0 });
    if (!status.busy) break;
    const counts = [describeCounts(status), status.problem].filter(Boolean).join(". ");
    if (counts !== shown) note([counts, ...status.orders.map(({ summary }) => summary)].join("; "));
    shown = counts;
    await sleep(pause);
  }
  const status = await client.ingestions.status.query({ name, ...range });
  print(output, status, () => describeStatus(status));
  if (status.counts.failed) {
    note(`Some periods of ${name} have failed: ${status.periods.find(({ state }) => state === "failed")?.reason}`);
    process.exitCode = 1;
  } else if (range && status.counts.waiting) {
    note("Part of the range still lacks input. It loads by itself when that arrives.");
    process.exitCode = 2;
  }
}
