import type { Context } from "../henge";
import { requireAdmin } from "./actor";

export async function listAudit({ db, actor }: Context, { limit }: { limit: number }) {
  requireAdmin(actor, "read the audit log");
  const entries = await db.auditEntry.findMany({ orderBy: { id: "desc" }, take: limit });
  return entries.map(({ at, actor, action, subject, detail }) => ({
    at: at.toISOString(),
    actor,
    action,
    subject,
    detail: detail as unknown,
  }));
}
