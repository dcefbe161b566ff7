import { audit } from "../audit";
import { changeCatalog } from "../catalog/change";
import { replanAll } from "../db/write-ledger";
import type { Context } from "../henge";
import { requireAllowed } from "./allowed";
import { findIngestion } from "./find";

const states = { pause: "paused", resume: "active", retire: "retired" } as const;

/** No new run starts unless the ingestion is active. Open runs are seen through, and the data stays in Druid. */
export async function setState(
  { db, actor, poller }: Context,
  { name, verb }: { name: string; verb: keyof typeof states },
): Promise<void> {
  const id = await changeCatalog(db, async (tx) => {
    const { id, state } = await findIngestion(tx, actor, name);
    if (state === states[verb]) return id;
    requireAllowed(verb, { name, state });
    await tx.ingestion.update({ where: { id }, data: { state: states[verb], version: { increment: 1 } } });
    await replanAll(tx, id);
    await audit(tx, { actor: actor.email, action: verb, subject: `Ingestion ${name}` });
    return id;
  });
  await poller.worker(id).act(async () => {});
}
