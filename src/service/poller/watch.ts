import { iso } from "../../model/span";
import type { Db } from "../db/database";

const dueEveryMs = 900;
const recentEveryMs = 3000;
const oldEveryMs = 10_000;
const oldAtOnce = 250;

/** Chooses which of an ingestion's partitions to list next: those that are due, then recent ones, then old ones in turn. */
export function watcher(db: Db, id: string) {
  const last = { due: 0, recent: 0, old: 0 };
  let cursor: Date | undefined;

  /** Being written, out of reach, missing near the newest that is ready, or missing near the present. */
  const due = (now: number) => db.$queryRaw<{ start: Date }[]>`
    WITH own AS NOT MATERIALIZED (SELECT start, state FROM "Partition" WHERE "ingestionId" = ${id}),
      edge AS (SELECT coalesce(max(start), '-infinity') AS at FROM own WHERE state = 'ready')
    (SELECT start FROM own WHERE state = 'unready' ORDER BY start DESC LIMIT 100)
    UNION (SELECT start FROM own WHERE state = 'unreachable' ORDER BY start DESC LIMIT 100)
    UNION (SELECT start FROM own WHERE state = 'missing' AND start > (SELECT at FROM edge) ORDER BY start LIMIT 24)
    UNION (SELECT start FROM own WHERE state = 'missing' AND start < (SELECT at FROM edge) ORDER BY start DESC LIMIT 24)
    UNION (SELECT start FROM own WHERE state = 'missing' AND start <= ${iso(now)}::timestamptz ORDER BY start DESC LIMIT 3)`;

  /** Producers rewrite what they wrote last, often by deleting it first. */
  const recent = () => db.$queryRaw<{ start: Date }[]>`
    SELECT start FROM "Partition" WHERE "ingestionId" = ${id} AND state IN ('ready', 'deleted')
    ORDER BY "changedAt" DESC, start DESC LIMIT 24`;

  async function old() {
    const where = { ingestionId: id, start: { lt: cursor } };
    const rows = await db.partition.findMany({
      where,
      select: { start: true },
      orderBy: { start: "desc" },
      take: oldAtOnce,
    });
    cursor = rows.length < oldAtOnce ? undefined : rows.at(-1)?.start;
    return rows;
  }

  /** `hasSpare` says that the connection's request budget is not needed for what is due. */
  return async (now: number, hasSpare: boolean): Promise<number[]> => {
    const isTime = (tier: keyof typeof last, everyMs: number) => {
      if (now < last[tier] + everyMs) return false;
      last[tier] = now;
      return true;
    };
    const rows = [
      ...(isTime("due", dueEveryMs) ? await due(now) : []),
      ...(hasSpare && isTime("recent", recentEveryMs) ? await recent() : []),
      ...(hasSpare && isTime("old", oldEveryMs) ? await old() : []),
    ];
    return [...new Set(rows.map(({ start }) => start.getTime()))];
  };
}
