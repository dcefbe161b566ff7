import type { Context } from "../henge";
import type { Pass } from "../poller/pass";
import { requireAllowed, type Verb } from "./allowed";
import { findIngestion } from "./find";

/** Does something to an ingestion's ledger in turn with the poller, if the actor and its state allow. */
export async function actOn<T>(
  { db, actor, poller }: Context,
  name: string,
  verb: Verb,
  work: (pass: Pass) => Promise<T>,
): Promise<T> {
  const ingestion = await findIngestion(db, actor, name);
  requireAllowed(verb, ingestion);
  return poller.worker(ingestion.id).act(work);
}
