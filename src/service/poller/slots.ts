import { difference } from "es-toolkit";
import pLimit from "p-limit";
import type { SlotUse } from "../../model/report";

export interface Demand {
  live: number;
  history: number;
}

export interface Grant extends Demand {
  /** Call once the runs are recorded, or will not be. */
  release(): void;
}

export interface Slots {
  /** Grants as much of the demand as the cluster has room for. */
  take(ingestion: string, demand: Demand): Promise<Grant>;
}

interface Cluster {
  slots(): Promise<SlotUse>;
  /** The ids of Henge's runs that hold a slot or are about to, which Druid may not be counting yet. */
  ownRuns(): Promise<string[]>;
  now(): number;
}

/** An ingestion that is waiting asks again well within this. */
const demandLifeMs = 5000;

/** Admits runs to one cluster. History gets a slot only when no ingestion has live data waiting for one. */
export function slotsOf(cluster: Cluster): Slots {
  const inTurn = pLimit(1);
  const unmetLive = new Map<string, { runs: number; at: number }>();
  let promised = 0;

  return {
    async take(ingestion, demand) {
      const { total, used, running } = await cluster.slots();
      return inTurn(async () => {
        const unrecorded = promised;
        const own = await cluster.ownRuns();
        const taken = Math.max(used, running.length) + difference(own, running).length + unrecorded;
        // A cluster that scales to zero starts a worker only when a task is waiting.
        const free = Math.max(0, Math.max(total, 1) - taken);
        const live = Math.min(demand.live, free);
        unmetLive.set(ingestion, { runs: demand.live - live, at: cluster.now() });
        let waiting = 0;
        for (const [name, { runs, at }] of unmetLive) {
          if (runs === 0 || at < cluster.now() - demandLifeMs) unmetLive.delete(name);
          else waiting += runs;
        }
        const history = Math.min(demand.history, Math.max(0, free - live - waiting));
        promised += live + history;
        return {
          live,
          history,
          release: () => {
            promised -= live + history;
          },
        };
      });
    },
  };
}
