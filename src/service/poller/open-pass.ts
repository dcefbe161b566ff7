import { randomBytes } from "node:crypto";
import { hullOf, overlaps } from "../../model/span";
import { type Changes, druidSource } from "../../sources/druid/source";
import { folderSource } from "../../sources/folders";
import type { Source } from "../../sources/source";
import type { Db } from "../db/database";
import { clusterOf, connectionOf } from "../db/json";
import { openLedger } from "../db/ledger";
import { type Cluster, clusters } from "./clusters";
import { connections } from "./connections";
import type { Pass } from "./pass";

export interface OpenPass extends Pass {
  cluster: Cluster;
  /** As `source`, but sharing the listings that other ingestions have made since `time`. */
  sourceSince(time: number): Source;
  hasSpareBudget(): boolean;
}

/** Connects an ingestion to the real database, Druid and source. */
export function passOpener(db: Db) {
  const [clusterFor, storeFor] = [clusters(db), connections()];

  async function upstreamOf(clusterName: string, datasource: string, cluster: Cluster): Promise<Changes> {
    const owner = await db.ingestion.findUnique({
      where: { clusterName_datasource: { clusterName, datasource } },
      select: { id: true },
    });
    const ledger = owner && (await openLedger(db, owner.id));
    if (!ledger) return { segments: (spans) => cluster.druid.usedSegments(datasource, spans) };
    const end = ledger.revision.settings.end ?? Infinity;
    return {
      async periods(spans) {
        const hull = hullOf(spans);
        // A month that starts earlier may still overlap.
        const periods = await ledger.periodsIn({ start: hull.start - 32 * 86_400_000, end: hull.end });
        return periods.filter((period) => overlaps(period, hull));
      },
      isComplete: (span) => (ledger.opened?.until ?? 0) >= Math.min(span.end, end),
    };
  }

  /** Null if the ingestion is gone, or has no approved revision. */
  async function openPass(id: string): Promise<OpenPass | null> {
    const ledger = await openLedger(db, id);
    if (!ledger) return null;
    const { settings } = ledger.revision;
    const cluster = clusterFor(clusterOf(await db.cluster.findUniqueOrThrow({ where: { name: ledger.cluster } })));
    const common = {
      ledger,
      cluster,
      druid: cluster.druid,
      slots: cluster.slots,
      now: Date.now,
      newId: () => randomBytes(5).toString("hex"),
    };

    if (settings.source.kind === "folders") {
      const store = storeFor(
        connectionOf(await db.connection.findUniqueOrThrow({ where: { name: settings.source.connection } })),
      );
      const folders = settings.source;
      const sourceSince = (time: number) => folderSource(store.since(time), folders);
      return { ...common, source: folderSource(store, folders), sourceSince, hasSpareBudget: store.hasSpare };
    }
    const { datasource } = settings.source;
    const source = druidSource(datasource, settings, () => upstreamOf(ledger.cluster, datasource, cluster));
    return { ...common, source, sourceSince: () => source, hasSpareBudget: () => true };
  }

  return { openPass, clusterFor };
}
