import type { RejectedRow } from "../../model/partition";
import type { Tx } from "../db/database";

/** Where every row that was read has gone. `readRows` is summed apart from the other five, which add up to it. */
export async function accountingOf(tx: Tx, id: string) {
  const where = { ingestionId: id };
  const { _sum: partitions } = await tx.partition.aggregate({
    where,
    _sum: { read: true, filtered: true, rejected: true },
  });
  const { _sum: periods } = await tx.period.aggregate({
    where,
    _sum: { rows: true, pending: true, unplaced: true, kept: true },
  });
  const [outside] = await tx.$queryRaw<{ rows: number | null }[]>`
    SELECT sum(rows)::float8 AS rows FROM "Feed" WHERE "ingestionId" = ${id}
    AND NOT EXISTS (SELECT FROM "Period" WHERE "ingestionId" = ${id} AND start = "periodStart")`;
  return {
    readRows: Number(partitions.read) + Number(periods.kept),
    loadedRows: Number(periods.rows),
    filteredRows: Number(partitions.filtered),
    rejectedRows: Number(partitions.rejected),
    unplacedRows: Number(periods.unplaced) + Number(outside?.rows),
    /** Counted, in periods that are waiting, failed or held. */
    pendingRows: Number(periods.pending),
  };
}

/** Some rejected rows from the newest partitions that have any. */
export async function rejectedSamplesOf(tx: Tx, id: string): Promise<RejectedRow[]> {
  const rows = await tx.$queryRaw<{ samples: RejectedRow[] }[]>`
    SELECT record->'census'->'samples' AS samples FROM "Partition"
    WHERE "ingestionId" = ${id} AND rejected > 0 ORDER BY start DESC LIMIT 5`;
  return rows.flatMap(({ samples }) => samples);
}
