import { HengeError } from "../../model/errors";
import { allTime } from "../../model/span";
import { stirred } from "../../plan/changes";
import type { Context } from "../henge";
import { findIngestion } from "./find";

/** Takes back what backfills and reindexes have yet to start: one of them, or all. Runs that are open are seen through. */
export async function cancel(
  { db, actor, poller }: Context,
  { name, id }: { name: string; id?: string },
): Promise<{ periods: number }> {
  const ingestion = await findIngestion(db, actor, name);
  return poller.worker(ingestion.id).act(async ({ ledger }) => {
    const { start, end } = ledger.revision.settings;
    const ordered = (await ledger.periodsIn(allTime)).filter(
      ({ order }) => order && (id === undefined || order.id === id),
    );
    if (ordered.length === 0)
      throw new HengeError("conflict", `${name} has no ${id ?? "backfill or reindex"} left to cancel.`);
    // Outside the approved range, a period would otherwise load as soon as it could.
    const unwanted = new Set(
      ordered.filter(
        (period) =>
          !period.entry &&
          !period.hold &&
          period.state !== "running" &&
          (period.start < start || period.start >= (end ?? Infinity)),
      ),
    );
    await ledger.write({
      periods: ordered
        .filter((period) => !unwanted.has(period))
        .map((period) => stirred({ ...period, order: null, waived: period.entry ? period.waived : [] })),
      drop: { periods: [...unwanted].map((period) => period.start), partitions: [] },
      audit: {
        actor: actor.email,
        action: "cancel",
        subject: `Ingestion ${name}`,
        detail: { id, periods: ordered.length },
      },
    });
    return { periods: ordered.length };
  });
}
