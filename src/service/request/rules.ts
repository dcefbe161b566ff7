import { HengeError } from "../../model/errors";
import type { Tx } from "../db/database";
import { findIngestion } from "../ingestion/find";
import { type Actor, isAdmin } from "../people/actor";

export type Verb = "approve" | "reject" | "withdraw";

/** Why the actor may not do each thing to an open request, or null if they may. The operations and the buttons share it. */
export function whyNot(actor: Actor, requestedById: string, admins: number): Record<Verb, string | null> {
  const isOwn = actor.id === requestedById;
  const review = isAdmin(actor) ? null : "Only an admin can review a request.";
  return {
    approve: review ?? (isOwn && admins > 1 ? "Nobody approves their own request. Ask another admin." : null),
    reject: review,
    withdraw: isOwn ? null : "Only whoever made a request can withdraw it. An admin can reject it.",
  };
}

export const countAdmins = (tx: Tx): Promise<number> => tx.user.count({ where: { role: "admin" } });

/** The ingestion's open request, provided that it is the one that was shown and the actor may do this to it. */
export async function openRequest(
  tx: Tx,
  actor: Actor,
  verb: Verb,
  { name, revision }: { name: string; revision?: number },
) {
  const ingestion = await findIngestion(tx, actor, name);
  const request = await tx.revision.findFirst({ where: { ingestionId: ingestion.id, state: "pending" } });
  if (!request)
    throw new HengeError("conflict", `Ingestion ${name} has no open request. \`henge requests\` lists those that do.`);
  const refusal = whyNot(actor, request.requestedById, await countAdmins(tx))[verb];
  if (refusal) throw new HengeError("forbidden", refusal);
  if (revision !== undefined && revision !== request.number) {
    throw new HengeError(
      "conflict",
      `The open request for ${name} is revision ${request.number}, not ${revision}. Review that one.`,
    );
  }
  return { ingestion, request, where: { ingestionId_number: { ingestionId: ingestion.id, number: request.number } } };
}
