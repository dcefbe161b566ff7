import { groupBy } from "es-toolkit";
import type { PeriodState } from "../../model/period";
import type { Context } from "../henge";
import { ownedBy } from "../people/actor";

export type StateCounts = Partial<Record<PeriodState, number>>;

export const countsOf = (groups: { state: string; _count: number }[]): StateCounts =>
  Object.fromEntries(groups.map(({ state, _count }) => [state, _count]));

export async function listIngestions({ db, actor }: Context) {
  const newest = { select: { datasetName: true }, orderBy: { number: "desc" }, take: 1 } as const;
  const ingestions = await db.ingestion.findMany({
    where: ownedBy(actor),
    include: { revisions: newest },
    orderBy: { name: "asc" },
  });
  const groups = await db.period.groupBy({
    by: ["ingestionId", "state"],
    where: { ingestion: ownedBy(actor) },
    _count: true,
  });
  const groupsOf = groupBy(groups, ({ ingestionId }) => ingestionId);
  return ingestions.map(({ id, name, teamName, state, revisions }) => ({
    name,
    team: teamName,
    state,
    dataset: revisions[0]?.datasetName ?? null,
    counts: countsOf(groupsOf[id] ?? []),
  }));
}
