import type { Partition } from "../model/partition";
import type { Period } from "../model/period";
import type { Run } from "../model/run";

/** What a decision writes to the ledger, all or nothing. */
export interface Changes {
  /** Writing one also has the planner reconsider every period that it feeds. */
  partitions?: Partition[];
  periods?: Period[];
  runs?: Run[];
}

/** The same period, for the planner to reconsider. */
export const stirred = (period: Period): Period => ({ ...period, planAt: 0 });
