import { DruidUnavailable } from "../../druid/http";
import { parseTime, partitionsIn } from "../../model/calendar";
import { HengeError } from "../../model/errors";
import { startsOf } from "../../model/span";
import { audit } from "../audit";
import type { Context } from "../henge";
import { inspectAll } from "../poller/inspect";
import { look } from "../poller/look";
import { openPeriods } from "../poller/open-periods";
import { actOn } from "./act";

/** Looks now at one partition, or at the source and Druid over the whole range. */
export async function sync(context: Context, { name, partition }: { name: string; partition?: string }): Promise<void> {
  await actOn(context, name, "sync", async (pass) => {
    await openPeriods(pass);
    const { ledger } = pass;
    if (partition !== undefined) {
      const time = parseTime(partition, ledger.revision.settings.zone);
      const found = await look(pass, startsOf(partitionsIn(ledger.revision.settings, { start: time, end: time + 1 })));
      if (found.length === 0)
        throw new HengeError("invalid", `${partition} is outside the range of ${name}, or still in the future.`);
      return;
    }
    await look(pass, await ledger.partitionStarts("all"));
    if (!ledger.claimed) return;
    await inspectAll(pass).catch((error: unknown) => {
      // The status says that Druid is down, and the poller inspects when it is back.
      if (!(error instanceof DruidUnavailable)) throw error;
    });
  });
  await audit(context.db, {
    actor: context.actor.email,
    action: "sync",
    subject: `Ingestion ${name}`,
    detail: { partition },
  });
}
