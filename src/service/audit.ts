import type { Tx } from "./db/database";
import { toJson } from "./db/json";

export interface AuditEntry {
  /** An email address, or "henge" for the poller. */
  actor: string;
  action: string;
  subject: string;
  detail?: object;
}

/** Takes the transaction of the change itself, so that neither is stored without the other. */
export async function audit(tx: Tx, { detail = {}, ...entry }: AuditEntry): Promise<void> {
  await tx.auditEntry.create({ data: { ...entry, detail: toJson(detail) } });
}
