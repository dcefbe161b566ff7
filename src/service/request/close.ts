import { audit } from "../audit";
import { changeCatalog } from "../catalog/change";
import type { Context } from "../henge";
import { openRequest } from "./rules";

export const reject = (context: Context, input: { name: string; revision: number; reason: string }): Promise<void> =>
  close(context, "reject", input);

export const withdraw = (context: Context, input: { name: string }): Promise<void> => close(context, "withdraw", input);

/** Ends a request unapproved. Whatever was running goes on. */
function close(
  { db, actor }: Context,
  verb: "reject" | "withdraw",
  input: { name: string; revision?: number; reason?: string },
) {
  return changeCatalog(db, async (tx) => {
    const { ingestion, request, where } = await openRequest(tx, actor, verb, input);
    const state = verb === "reject" ? "rejected" : "withdrawn";
    await tx.revision.update({
      where,
      data: { state, reviewedById: actor.id, reviewedAt: new Date(), rejectionReason: input.reason },
    });
    if (!ingestion.approved) await tx.ingestion.update({ where: { id: ingestion.id }, data: { state } });
    await audit(tx, {
      actor: actor.email,
      action: verb,
      subject: `Ingestion ${ingestion.name}`,
      detail: { revision: request.number, reason: input.reason },
    });
  });
}
