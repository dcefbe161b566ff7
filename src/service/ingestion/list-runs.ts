import type { RunSummary } from "../db/write-ledger";
import type { Context } from "../henge";
import { findIngestion } from "./find";

/** Newest first. */
export async function listRuns(
  { db, actor }: Context,
  { name, limit }: { name: string; limit: number },
): Promise<RunSummary[]> {
  const { id } = await findIngestion(db, actor, name);
  const runs = await db.run.findMany({
    where: { ingestionId: id },
    select: { summary: true },
    orderBy: { startedAt: "desc" },
    take: limit,
  });
  return runs.map(({ summary }) => summary as RunSummary);
}
