import { DruidUnavailable } from "../../druid/http";
import { allTime } from "../../model/span";
import type { Wait } from "../../model/wait";
import { advance } from "./advance";
import { look } from "./look";
import { openPeriods } from "./open-periods";
import type { Pass } from "./pass";
import { replan } from "./replan";
import type { Demand } from "./slots";
import { demandOf, startRuns } from "./start-runs";

/** What the last pass planned from. While none of it changes, planning again would give the same. */
export interface Planned {
  version: number;
  trouble: string | null;
  until: number;
  demand: Demand;
  hasOpenRuns: boolean;
}

/** How many partitions of a new range one pass lists before it starts work on them. */
const firstLookSize = 10_000;

/** One level-triggered pass: observe, advance what is open, plan, execute. `trouble` says that Druid is known to be down. */
export async function reconcile(pass: Pass, knownTrouble: string | null, last?: Planned): Promise<Planned> {
  const { ledger } = pass;
  let trouble = knownTrouble;
  const unlessDruidIsDown = async (work: () => Promise<unknown>) => {
    if (trouble) return;
    await work().catch((error: unknown) => {
      if (!(error instanceof DruidUnavailable)) throw error;
      trouble = error.message;
    });
  };
  const { datasource } = ledger.revision.settings;
  const blocked = (): Wait | null => {
    if (ledger.state !== "active") return { for: "resume" };
    if (trouble) return { for: "cluster", error: trouble };
    return ledger.claimed ? null : { for: "datasource", datasource };
  };

  if (!ledger.claimed) {
    await unlessDruidIsDown(async () => {
      if ((await pass.druid.usedSegments(datasource, [allTime])).length === 0)
        await ledger.write({ claimed: true, replanAll: true });
    });
  }
  if (ledger.state !== "retired") await openPeriods(pass);
  const unseen = ledger.version === last?.version ? [] : await ledger.partitionStarts("unseen");
  await look(pass, unseen.slice(0, firstLookSize));
  const open = await ledger.openRuns();
  for (const run of open) await unlessDruidIsDown(() => advance(pass, run));

  if (last?.version === ledger.version && last.trouble === trouble && pass.now() < last.until) {
    let hasRoom = false;
    if (last.demand.live + last.demand.history > 0) {
      await unlessDruidIsDown(async () => {
        const grant = await pass.slots.take(ledger.name, last.demand);
        grant.release();
        hasRoom = grant.live + grant.history > 0;
      });
    }
    if (!hasRoom && last.trouble === trouble) return last;
  }

  let proposals = await replan(pass, blocked());
  if (proposals.length > 0) {
    const before = ledger.version;
    await unlessDruidIsDown(() => startRuns(pass, proposals));
    if (trouble || ledger.version !== before) proposals = await replan(pass, blocked());
  }
  return {
    version: unseen.length > firstLookSize ? -1 : ledger.version,
    trouble,
    until: await ledger.nextDue(pass.now()),
    demand: demandOf(proposals),
    hasOpenRuns: (await ledger.openRuns()).length > 0,
  };
}
