import type { Ingestion } from "../../generated/prisma/client";
import type { PeriodState } from "../../model/period";
import { openStates } from "../../model/run";
import type { Tx } from "../db/database";
import { settingsOf } from "../db/json";
import type { Context } from "../henge";
import { countAdmins } from "../request/rules";
import { viewOf, withPeople } from "../request/view";
import { accountingOf, rejectedSamplesOf } from "./accounting";
import { whyNotIn } from "./allowed";
import { findIngestion } from "./find";
import { countsOf } from "./list";
import { progressOf } from "./progress";

export interface StatusInput {
  name: string;
  /** These narrow `counts` and `periods` to the periods that start in a range, as ISO times. */
  from?: string;
  to?: string;
  /** These narrow `periods` alone: to one state, and to the `newest` few after skipping some. */
  state?: PeriodState;
  newest?: number;
  skip?: number;
}

export async function statusOf({ db, actor, poller }: Context, input: StatusInput) {
  // One snapshot, so that the figures agree with each other while the poller writes.
  const read = async (tx: Tx) => {
    const ingestion = await findIngestion(tx, actor, input.name);
    const { id, name, state, approved } = ingestion;
    const revisions = { where: { ingestionId: id }, include: withPeople, orderBy: { number: "desc" } } as const;
    const newest = await tx.revision.findFirstOrThrow(revisions);
    const running = approved
      ? await tx.revision.findFirstOrThrow({ ...revisions, where: { ingestionId: id, number: approved } })
      : undefined;
    const admins = await countAdmins(tx);
    const current = viewOf(running ?? newest, undefined, actor, admins);
    const { zone, periodSize } = settingsOf(running ?? newest);

    const where = { ingestionId: id, start: { gte: input.from, lt: input.to } };
    const groups = await tx.period.groupBy({ by: ["state"], where, _count: true });
    const periods = await tx.period.findMany({
      where: { ...where, state: input.state },
      select: { start: true, end: true, state: true, rows: true, runId: true, reason: true },
      orderBy: { start: "desc" },
      take: input.newest,
      skip: input.skip,
    });
    return {
      name,
      state,
      revision: current.revision,
      team: ingestion.teamName,
      dataset: current.manifest.dataset,
      cluster: ingestion.clusterName,
      datasource: ingestion.datasource,
      zone,
      periodSize,
      /** The revision that runs. */
      approved: running ? current : null,
      /** The newest revision, unless that is the one that runs. */
      request: newest.number === approved ? null : viewOf(newest, running, actor, admins),
      /** What keeps all of it from loading, such as Druid being down. */
      problem: approved && state !== "retired" ? poller.worker(id).trouble() : null,
      busy: await isBusy(tx, ingestion),
      ...(await accountingOf(tx, id)),
      rejectedSamples: await rejectedSamplesOf(tx, id),
      orders: await progressOf(tx, id, Date.now()),
      whyNot: whyNotIn(state),
      counts: countsOf(groups),
      periods: periods.reverse().map((period) => ({
        start: period.start.toISOString(),
        end: period.end.toISOString(),
        state: period.state as PeriodState,
        rows: period.rows === null ? undefined : Number(period.rows),
        run: period.runId ?? undefined,
        reason: period.reason ?? undefined,
      })),
    };
  };
  return db.$transaction(read, { isolationLevel: "RepeatableRead" });
}

/** Whether anything is queued or running, or has been seen and not yet planned for. */
async function isBusy(tx: Tx, { id, state, approved, openedRevision, claimed }: Ingestion): Promise<boolean> {
  if (!approved) return false;
  const where = { ingestionId: id };
  const stirred = { planAt: new Date(0) };
  const found = await tx.ingestion.count({
    where: {
      id,
      OR: [
        { periods: { some: { ...where, OR: [{ state: { in: ["queued", "running"] } }, stirred] } } },
        { runs: { some: { ...where, state: { in: openStates } } } },
        {
          partitions: {
            some: {
              ...where,
              OR: [{ state: "unseen" }, ...(state === "active" && claimed ? [{ countAt: new Date(0) }] : [])],
            },
          },
        },
      ],
    },
  });
  return found > 0 || (state !== "retired" && openedRevision !== approved);
}
