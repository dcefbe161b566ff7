import { sumBy } from "es-toolkit";
import type { Calendar } from "../../model/calendar";
import { isUncounted, type Partition } from "../../model/partition";
import type { Period } from "../../model/period";
import { isOpen, type Run } from "../../model/run";
import { hullOf, iso } from "../../model/span";
import { explain } from "../../model/wait";
import { periodsAffectedBy } from "../../plan/surroundings";
import { audit } from "../audit";
import type { Write } from "../poller/ledger";
import type { Tx } from "./database";
import { serialize } from "./json";

/** Rows go in as one JSON value each time: Prisma's own bulk writes are ten times slower, and cannot upsert. */
export async function writeLedger(tx: Tx, ingestionId: string, calendar: Calendar, changes: Write): Promise<void> {
  const { periods = [], partitions = [], runs = [], drop, order } = changes;
  if (drop) {
    await tx.$executeRaw`DELETE FROM "Period" WHERE "ingestionId" = ${ingestionId} AND start = ANY(${drop.periods.map(iso)}::timestamptz[])`;
    await tx.$executeRaw`DELETE FROM "Partition" WHERE "ingestionId" = ${ingestionId} AND start = ANY(${drop.partitions.map(iso)}::timestamptz[])`;
  }
  if (periods.length > 0) await writePeriods(tx, ingestionId, periods);
  if (partitions.length > 0) await writePartitions(tx, ingestionId, partitions);
  for (const run of runs) await writeRun(tx, ingestionId, run);

  const affected = changes.replanAll ? "all" : periodsAffectedBy(partitions, calendar);
  if (affected === "all") await replanAll(tx, ingestionId);
  else if (affected.length > 0) {
    await tx.$executeRaw`
      UPDATE "Period" SET "planAt" = 'epoch'
      WHERE "ingestionId" = ${ingestionId} AND start = ANY(${affected.map(iso)}::timestamptz[]) AND "planAt" IS DISTINCT FROM 'epoch'`;
  }
  if (order)
    await tx.order.create({ data: { ...order, ingestionId, start: new Date(order.start), end: new Date(order.end) } });
  if (changes.audit) await audit(tx, changes.audit);
}

export const replanAll = (tx: Tx, ingestionId: string) =>
  tx.period.updateMany({ where: { ingestionId }, data: { planAt: new Date(0) } });

function writePeriods(tx: Tx, ingestionId: string, periods: Period[]) {
  const rows = periods.map((period) => ({
    ingestionId,
    start: iso(period.start),
    end: iso(period.end),
    record: period,
    state: period.state,
    reason: period.wait && explain(period.wait),
    planAt: period.planAt === null ? null : iso(period.planAt),
    live: period.live,
    rows: period.entry?.rows,
    runId: period.entry?.run,
    orderId: period.order?.id,
    ...period.difference,
  }));
  return tx.$executeRaw`
    INSERT INTO "Period" SELECT * FROM jsonb_populate_recordset(NULL::"Period", ${serialize(rows)}::jsonb)
    ON CONFLICT ("ingestionId", start) DO UPDATE SET
      (record, state, reason, "planAt", live, rows, "runId", "orderId", pending, unplaced, kept) =
      (EXCLUDED.record, EXCLUDED.state, EXCLUDED.reason, EXCLUDED."planAt", EXCLUDED.live, EXCLUDED.rows, EXCLUDED."runId",
       EXCLUDED."orderId", EXCLUDED.pending, EXCLUDED.unplaced, EXCLUDED.kept)`;
}

async function writePartitions(tx: Tx, ingestionId: string, partitions: Partition[]) {
  const rows = partitions.map((partition) => ({
    ingestionId,
    start: iso(partition.start),
    record: partition,
    state: partition.unreachable ? "unreachable" : partition.state,
    changedAt: iso(partition.changedAt),
    countAt: isUncounted(partition) ? iso(partition.retry?.at ?? 0) : null,
    live: partition.live,
    read: partition.census?.read ?? 0,
    filtered: partition.census?.filtered ?? 0,
    rejected: partition.census?.rejected ?? 0,
  }));
  await tx.$executeRaw`
    INSERT INTO "Partition" SELECT * FROM jsonb_populate_recordset(NULL::"Partition", ${serialize(rows)}::jsonb)
    ON CONFLICT ("ingestionId", start) DO UPDATE SET
      (record, state, "changedAt", "countAt", live, read, filtered, rejected) =
      (EXCLUDED.record, EXCLUDED.state, EXCLUDED."changedAt", EXCLUDED."countAt", EXCLUDED.live, EXCLUDED.read,
       EXCLUDED.filtered, EXCLUDED.rejected)`;

  const feeds = partitions.flatMap(({ start, feeds, census }) => {
    const counted = new Map(census?.counts.map(({ period, rows }) => [period, rows]));
    return feeds.map((period) => ({
      ingestionId,
      partitionStart: iso(start),
      periodStart: iso(period),
      rows: counted.get(period) ?? 0,
    }));
  });
  if (feeds.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO "Feed" SELECT * FROM jsonb_populate_recordset(NULL::"Feed", ${serialize(feeds)}::jsonb)
    ON CONFLICT ("ingestionId", "partitionStart", "periodStart") DO UPDATE SET rows = EXCLUDED.rows`;
}

const summaryOf = (run: Run) => {
  const spans = run.kind === "census" ? run.reads : run.periods;
  const { start, end } = hullOf(spans);
  return {
    id: run.id,
    kind: run.kind,
    state: run.state,
    revision: run.revision,
    startedAt: iso(run.startedAt),
    endedAt: isOpen(run) ? null : iso(run.since),
    start: iso(start),
    end: iso(end),
    /** Partitions for a census, periods for the rest. */
    spans: spans.length,
    rows: run.kind === "census" ? null : sumBy(run.periods, ({ expected }) => expected),
    error: run.failure?.error ?? null,
  };
};
export type RunSummary = ReturnType<typeof summaryOf>;

async function writeRun(tx: Tx, ingestionId: string, run: Run) {
  const row = {
    id: run.id,
    ingestionId,
    record: run,
    summary: summaryOf(run),
    state: run.state,
    startedAt: iso(run.startedAt),
  };
  await tx.$executeRaw`
    INSERT INTO "Run" SELECT * FROM jsonb_populate_record(NULL::"Run", ${serialize(row)}::jsonb)
    ON CONFLICT (id) DO UPDATE SET (record, summary, state) = (EXCLUDED.record, EXCLUDED.summary, EXCLUDED.state)`;
  if (!isOpen(run)) return tx.claim.deleteMany({ where: { runId: run.id } });
  const [unit, spans] = run.kind === "census" ? ["partition", run.reads] : ["period", run.periods];
  return tx.$executeRaw`
    INSERT INTO "Claim" ("ingestionId", unit, start, "runId")
    SELECT ${ingestionId}, ${unit}, unnest(${spans.map(({ start }) => iso(start))}::timestamptz[]), ${run.id}
    WHERE NOT EXISTS (SELECT FROM "Claim" WHERE "runId" = ${run.id})`;
}
