import { isEqual, uniqBy } from "es-toolkit";
import type { Span } from "../../model/span";
import type { Wait } from "../../model/wait";
import { plan } from "../../plan/plan";
import type { Proposal } from "../../plan/propose";
import { type Pass, partitionsAround } from "./pass";

/** The most that is planned at once, so that a pass costs no more however long the backlog. */
const pageSize = 2000;

const distinct = <T extends Span>(spans: T[]) => uniqBy(spans, ({ start }) => start);

/** Brings every stirred period's state up to date, and returns the runs that should start. */
export async function replan(pass: Pass, blocked: Wait | null): Promise<Proposal[]> {
  const { ledger } = pass;
  for (;;) {
    const now = pass.now();
    const stirred = await ledger.stirredPeriods(now, pageSize);
    const isLastPage = stirred.length < pageSize;
    const periods = distinct([...stirred, ...(isLastPage ? await ledger.busyPeriods(pageSize) : [])]);
    const partitions = distinct([
      ...(await partitionsAround(pass, periods)),
      ...(await ledger.uncountedPartitions(now, pageSize)),
    ]);
    const planned = plan({
      revision: ledger.revision,
      periods,
      partitions,
      openRuns: await ledger.openRuns(),
      blocked,
      now,
    });

    const changed = planned.periods.filter((period, index) => !isEqual(period, periods[index]));
    if (changed.length + planned.partitions.length > 0)
      await ledger.write({ periods: changed, partitions: planned.partitions });
    if (isLastPage && planned.partitions.length === 0) return planned.proposals;
  }
}
