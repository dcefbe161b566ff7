import { isEqual, partition as split } from "es-toolkit";
import { retryAfter } from "../../model/retry";
import type { Run } from "../../model/run";
import { startsOf } from "../../model/span";
import { stirred } from "../../plan/changes";
import { running } from "../../plan/plan";
import type { Proposal } from "../../plan/propose";
import { recordOf } from "../../plan/record";
import { submit } from "./advance";
import { inspect } from "./inspect";
import { look } from "./look";
import { type Pass, runId } from "./pass";
import type { Demand } from "./slots";

export function demandOf(proposals: Proposal[]): Demand {
  const [live, history] = split(proposals, (proposal) => proposal.live);
  return { live: live.length, history: history.length };
}

/** Records and submits as many of the proposals as there are slots for. */
export async function startRuns(pass: Pass, proposals: Proposal[]): Promise<void> {
  const grant = await pass.slots.take(pass.ledger.name, demandOf(proposals));
  const [live, history] = split(proposals, (proposal) => proposal.live);
  const admitted = [...live.slice(0, grant.live), ...history.slice(0, grant.history)];
  const runs = await record(pass, admitted).finally(grant.release);
  for (const run of runs) await submit(pass, run);
}

/** The plan was made from the ledger. Before anything is replaced, the source and Druid must still agree with it. */
async function record(pass: Pass, admitted: Proposal[]): Promise<Run[]> {
  const { ledger, source } = pass;
  const runs: Run[] = [];
  for (const proposal of admitted) {
    const current = new Map((await look(pass, startsOf(proposal.partitions))).map((each) => [each.start, each]));
    if (proposal.partitions.some((planned) => !isEqual(planned, current.get(planned.start)))) continue;

    const periods = proposal.targets.map(({ period }) => period);
    const found = periods.length > 0 ? await inspect(pass, periods) : undefined;
    if (found?.undecided.length) {
      const error = "Druid has segments here that Henge did not load, and is not serving them yet.";
      const delayed = found.undecided.map((period) =>
        stirred({ ...period, retry: retryAfter(period.retry, error, 1, pass.now()) }),
      );
      await ledger.write({ periods: delayed });
    }
    if (found?.changed.length || found?.undecided.length) continue;

    const storedUnder = proposal.kind === "reindex" ? periods[0]?.entry?.revision : undefined;
    const run = recordOf(proposal, {
      id: runId(pass, proposal.kind),
      revision: ledger.revision,
      stored: await ledger.settingsOf(storedUnder ?? ledger.revision.number),
      inputSource: source.inputSource,
      visible: found?.visible ?? new Map(),
      now: pass.now(),
    });
    // Written before it is submitted: a timeout or a crash may hide a task that Druid accepted.
    await ledger.write({ runs: [run], periods: periods.map((period) => running(period, run)) });
    runs.push(run);
  }
  return runs;
}
