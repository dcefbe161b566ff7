import { notFound } from "../catalog/visible";
import type { Tx } from "../db/database";
import { type Actor, ownedBy } from "../people/actor";

/** The permission check of every operation on an ingestion: another team's is not there. */
export async function findIngestion(tx: Tx, actor: Actor, name: string) {
  const ingestion = await tx.ingestion.findUnique({ where: { name, ...ownedBy(actor) } });
  if (!ingestion) throw await notFound(tx, actor, "Ingestion", name);
  return ingestion;
}
