import { sumBy, upperFirst } from "es-toolkit";
import { count } from "../../model/words";
import type { Tx } from "../db/database";

/** The backfills and reindexes that have periods left to do. */
export async function progressOf(tx: Tx, ingestionId: string, now: number) {
  const groups = await tx.period.groupBy({
    by: ["orderId", "state"],
    where: { ingestionId, orderId: { not: null } },
    _count: true,
  });
  const orders = await tx.order.findMany({
    where: { id: { in: groups.flatMap(({ orderId }) => orderId ?? []) } },
    orderBy: { orderedAt: "asc" },
  });
  return orders.map(({ id, kind, start, end, periods, orderedBy, orderedAt }) => {
    const left = (...states: string[]) =>
      sumBy(groups, ({ orderId, state, _count }) => (orderId === id && states.includes(state) ? _count : 0));
    const [waiting, failed] = [left("waiting"), left("failed")];
    const done = periods - sumBy(groups, ({ orderId, _count }) => (orderId === id ? _count : 0));
    const ahead = periods - done - waiting - failed;
    // At the pace so far. Unknown until the first period is done.
    const secondsLeft = done > 0 && ahead > 0 ? Math.ceil((((now - orderedAt.getTime()) / done) * ahead) / 1000) : null;
    const summary = [
      `${upperFirst(kind)}: ${done.toLocaleString("en-US")} of ${count(periods, "period")} done`,
      waiting > 0 && `${count(waiting, "period")} waiting for input`,
      failed > 0 && `${count(failed, "period")} failed`,
      secondsLeft &&
        `about ${secondsLeft > 90 ? count(Math.round(secondsLeft / 60), "minute") : count(secondsLeft, "second")} left`,
    ]
      .filter(Boolean)
      .join(", ");
    return {
      summary,
      id,
      kind,
      from: start.toISOString(),
      to: end.toISOString(),
      orderedBy,
      periods,
      done,
      waiting,
      failed,
      secondsLeft,
    };
  });
}
