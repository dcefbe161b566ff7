import type { Druid } from "../../druid/client";
import type { Period } from "../../model/period";
import { moved, type Run, type RunState } from "../../model/run";
import { startsOf } from "../../model/span";
import { partitionsNear } from "../../plan/surroundings";
import type { Source } from "../../sources/source";
import type { Ledger } from "./ledger";
import type { Slots } from "./slots";

/** All that one pass over one ingestion touches. The simulation supplies models of each. */
export interface Pass {
  ledger: Ledger;
  druid: Omit<Druid, "describe">;
  source: Source;
  slots: Slots;
  now(): number;
  /** Never the same twice. */
  newId(): string;
}

/** Every partition that bears on these periods. */
export const partitionsAround = ({ ledger }: Pass, periods: Period[]) =>
  ledger.partitionsAt(startsOf(partitionsNear(periods, ledger.revision.settings)), startsOf(periods));

export const runId = ({ ledger, newId }: Pass, kind: string): string => `${ledger.name}-${kind}-${newId()}`;

export async function move(pass: Pass, run: Run, state: RunState): Promise<Run> {
  const next = moved(run, state, pass.now());
  await pass.ledger.write({ runs: [next] });
  return next;
}

/** Leaves the run in its state, with a reason for the wait. */
export async function stall(pass: Pass, run: Run, stalled: string): Promise<undefined> {
  if (run.stalled !== stalled) await pass.ledger.write({ runs: [{ ...run, stalled }] });
}
