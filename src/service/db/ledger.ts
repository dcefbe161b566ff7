import type { Prisma } from "../../generated/prisma/client";
import type { Partition } from "../../model/partition";
import type { Period } from "../../model/period";
import { openStates, type Run } from "../../model/run";
import { iso } from "../../model/span";
import { type Ledger, Superseded } from "../poller/ledger";
import type { Db } from "./database";
import { settingsOf } from "./json";
import { writeLedger } from "./write-ledger";

type Stored<T> = { record: T };
const records = <T>(rows: Stored<T>[]) => rows.map(({ record }) => record);

/** The `planAt` column is set without rewriting the record, so it is the one that counts. */
const periods = (rows: (Stored<Period> & { planAt: Date | null })[]) =>
  rows.map(({ record, planAt }): Period => ({ ...record, planAt: planAt?.getTime() ?? null }));

export const runOf = ({ record }: { record: Prisma.JsonValue }) => record as unknown as Run;

/** Null until the ingestion has an approved revision. */
export async function openLedger(db: Db, id: string): Promise<(Ledger & { cluster: string }) | null> {
  const head = await db.ingestion.findUnique({ where: { id } });
  if (!head?.approved) return null;
  const settingsAt = async (number: number) =>
    settingsOf(
      await db.revision.findUniqueOrThrow({
        where: { ingestionId_number: { ingestionId: id, number } },
        select: { settings: true },
      }),
    );
  const revision = { number: head.approved, settings: await settingsAt(head.approved) };

  const ledger = {
    name: head.name,
    cluster: head.clusterName,
    state: head.state,
    revision,
    version: head.version,
    claimed: head.claimed,
    opened:
      head.openedRevision && head.openedUntil
        ? { revision: head.openedRevision, until: head.openedUntil.getTime() }
        : null,

    settingsOf: async (number) => (number === revision.number ? revision.settings : settingsAt(number)),

    periodsAt: async (starts) =>
      periods(
        await db.$queryRaw`
        SELECT record, "planAt" FROM "Period"
        WHERE "ingestionId" = ${id} AND start = ANY(${starts.map(iso)}::timestamptz[]) ORDER BY start`,
      ),

    periodsIn: async ({ start, end }, limit) =>
      periods(
        await db.$queryRaw`
        SELECT record, "planAt" FROM "Period"
        WHERE "ingestionId" = ${id} AND start >= ${iso(start)}::timestamptz AND start <= ${iso(end - 1)}::timestamptz
        ORDER BY start LIMIT ${limit ?? null}`,
      ),

    stirredPeriods: async (now, limit) =>
      periods(
        await db.$queryRaw`
        SELECT record, "planAt" FROM "Period"
        WHERE "ingestionId" = ${id} AND "planAt" <= ${iso(now)}::timestamptz ORDER BY start DESC LIMIT ${limit}`,
      ),

    busyPeriods: async (limit) =>
      periods(
        await db.$queryRaw`
        (SELECT record, "planAt" FROM "Period" WHERE "ingestionId" = ${id} AND state = 'running')
        UNION ALL
        (SELECT record, "planAt" FROM "Period" WHERE "ingestionId" = ${id} AND state = 'queued' AND "planAt" IS NULL
         ORDER BY live DESC, start DESC LIMIT ${limit})`,
      ),

    partitionsAt: async (starts, feeding = []) =>
      records<Partition>(
        await db.$queryRaw`
        SELECT record FROM "Partition" WHERE "ingestionId" = ${id} AND start = ANY(${starts.map(iso)}::timestamptz[] || ARRAY(
          SELECT DISTINCT "partitionStart" FROM "Feed"
          WHERE "ingestionId" = ${id} AND "periodStart" = ANY(${feeding.map(iso)}::timestamptz[])))
        ORDER BY start`,
      ),

    uncountedPartitions: async (now, limit) =>
      records<Partition>(
        await db.$queryRaw`
        SELECT record FROM "Partition" WHERE "ingestionId" = ${id} AND "countAt" <= ${iso(now)}::timestamptz
        ORDER BY live DESC, start DESC LIMIT ${limit}`,
      ),

    async partitionStarts(which) {
      const where = { ingestionId: id, state: which === "unseen" ? which : undefined };
      const rows = await db.partition.findMany({ where, select: { start: true }, orderBy: { start: "desc" } });
      return rows.map(({ start }) => start.getTime());
    },

    async nextDue(now) {
      const [row] = await db.$queryRaw<{ at: Date | null }[]>`
        SELECT least(
          (SELECT min("planAt") FROM "Period" WHERE "ingestionId" = ${id}),
          (SELECT min("countAt") FROM "Partition" WHERE "ingestionId" = ${id} AND "countAt" > ${iso(now)}::timestamptz)) AS at`;
      return row?.at?.getTime() ?? Infinity;
    },

    openRuns: async () =>
      (
        await db.run.findMany({
          where: { ingestionId: id, state: { in: openStates } },
          select: { record: true },
          orderBy: { startedAt: "asc" },
        })
      ).map(runOf),

    async write(changes): Promise<void> {
      const { opened, claimed } = changes;
      await db.$transaction(async (tx) => {
        const { count } = await tx.ingestion.updateMany({
          where: { id, version: ledger.version },
          data: {
            version: ledger.version + 1,
            claimed,
            openedRevision: opened?.revision,
            openedUntil: opened && new Date(opened.until),
          },
        });
        if (count === 0) throw new Superseded();
        await writeLedger(tx, id, revision.settings, changes);
      });
      ledger.version += 1;
      ledger.claimed ||= !!claimed;
      ledger.opened = opened ?? ledger.opened;
    },
  } satisfies Ledger & { cluster: string };
  return ledger;
}
