import { type Druid, druidAt } from "../../druid/client";
import { DruidUnavailable } from "../../druid/http";
import type { ClusterManifest } from "../../model/cluster";
import { slotStates } from "../../model/run";
import { idsOf } from "../../model/segment";
import { iso } from "../../model/span";
import { scratchDatasource, scratchKillTask, scratchSpanOf, scratchTime } from "../../spec/census";
import type { Db } from "../db/database";
import { perManifest } from "./per-manifest";
import { type Slots, slotsOf } from "./slots";

/** What the poller keeps for one Druid cluster. */
export interface Cluster {
  druid: Druid;
  slots: Slots;
  /** Why it is down, as of the last probe. Spares each of its ingestions a timeout of its own. */
  trouble: string | null;
  probe(): Promise<void>;
  /** Deletes censuses that a crash left behind, and the files of all that were dropped. */
  sweepScratch(now: number): Promise<void>;
}

export const clusters = (db: Db) => perManifest((manifest: ClusterManifest) => clusterOf(db, manifest));

const dayMs = 86_400_000;

function clusterOf(db: Db, manifest: ClusterManifest): Cluster {
  const druid = druidAt(manifest);
  const where = { state: { in: slotStates }, ingestion: { clusterName: manifest.name } };
  const ownRuns = async () => (await db.run.findMany({ where, select: { id: true } })).map(({ id }) => id);
  let isProbing = false;

  const cluster: Cluster = {
    druid,
    slots: slotsOf({ slots: druid.slots, ownRuns, now: Date.now }),
    trouble: null,

    async probe() {
      if (isProbing) return;
      isProbing = true;
      try {
        await druid.slots();
        await druid.rules(scratchDatasource);
        await druid.servedSegments(scratchDatasource, [scratchSpanOf("")]);
        cluster.trouble = null;
      } catch (error) {
        if (!(error instanceof DruidUnavailable)) throw error;
        cluster.trouble = error.message;
      } finally {
        isProbing = false;
      }
    },

    async sweepScratch(now) {
      const used = await druid.usedSegments(scratchDatasource, [scratchTime]);
      // A segment's version is the time at which its task began to write.
      await druid.mark(scratchDatasource, idsOf(used.filter(({ version }) => version < iso(now - dayMs))), "Unused");
      await druid.submit(scratchKillTask(`${scratchDatasource}-kill-${now}`, iso(now)));
    },
  };
  return cluster;
}
