import { druidAt } from "../../druid/client";
import { DruidUnavailable } from "../../druid/http";
import { parseTime } from "../../model/calendar";
import type { ClusterManifest } from "../../model/cluster";
import { invalid } from "../../model/errors";
import type { IngestionManifest } from "../../model/ingestion";
import { resolve } from "../../model/resolve";
import type { Settings } from "../../model/settings";
import { allTime } from "../../model/span";
import { scratchDatasource } from "../../spec/census";
import type { Proposed } from "../catalog/draft";
import { factsOf, type LoaderOf } from "../catalog/facts";
import { settingsOf } from "../db/json";

/** Turns a manifest into the settings that would run, and refuses what could not be loaded safely. */
export async function settle(catalog: Proposed, manifest: IngestionManifest, loaderOf?: LoaderOf) {
  const { db, find } = catalog;
  const dataset = await find("Dataset", manifest.dataset, ["dataset"]);
  const cluster = await find("Cluster", manifest.cluster, ["cluster"]);
  const facts = await factsOf(catalog, dataset, cluster, { before: endOf(manifest, dataset.time?.zone), loaderOf });
  const running = await db.revision.findFirst({
    where: { ingestion: { name: manifest.name }, state: "approved" },
    orderBy: { number: "desc" },
    include: { ingestion: true },
  });
  const settings = resolve(manifest, { ...facts, running: running ? settingsOf(running) : undefined }, Date.now());

  const { datasource } = settings;
  const key = [manifest.datasource ? "datasource" : "name"];
  const owner = await db.ingestion.findUnique({
    where: { clusterName_datasource: { clusterName: cluster.name, datasource } },
  });
  const isTwice = catalog.manifests.some(
    (other) =>
      other.kind === "Ingestion" &&
      other.name !== manifest.name &&
      other.cluster === cluster.name &&
      (other.datasource ?? other.name) === datasource,
  );
  if (datasource === scratchDatasource || isTwice || (owner && owner.name !== manifest.name)) {
    throw invalid(key, `Datasource ${datasource} is already in use by Henge. Choose another name.`);
  }
  if (!owner?.claimed && (await catalog.ask(["taken", cluster, datasource], () => isTaken(cluster, datasource))))
    throw invalid(key, takenMessage(datasource));

  if (running) {
    if (running.ingestion.clusterName !== cluster.name)
      throw invalid(["cluster"], "An ingestion's cluster is fixed once approved. Request a new ingestion.");
    requireSameGround(settingsOf(running), settings);
  }
  return { dataset, cluster, facts, settings };
}

/** Sampling from beyond the range would judge a request by files that it will never load. */
function endOf({ end }: IngestionManifest, zone = "UTC"): number | undefined {
  try {
    return end === undefined ? undefined : parseTime(end, zone);
  } catch {
    // `resolve` reports it.
    return undefined;
  }
}

/** While Druid is down the answer is no. The poller asks again before it writes anything. */
export const isTaken = (cluster: ClusterManifest, datasource: string): Promise<boolean> =>
  druidAt(cluster)
    .usedSegments(datasource, [allTime])
    .then(
      (segments) => segments.length > 0,
      (error: unknown) => {
        if (error instanceof DruidUnavailable) return false;
        throw error;
      },
    );

export const takenMessage = (datasource: string): string =>
  `Druid already has a datasource named ${datasource} that this ingestion did not create. Choose another name.`;

/** The ledger and the segments in Druid are laid out by these, so they cannot change under either. */
function requireSameGround(running: Settings, next: Settings): void {
  if (running.datasource !== next.datasource)
    throw invalid(["datasource"], "An ingestion's datasource is fixed once approved. Request a new ingestion.");
  if (running.periodSize !== next.periodSize) {
    throw invalid(
      ["segmentGranularity"],
      `The period is fixed once approved, and is one ${running.periodSize}. For another size, request a derived ingestion: one whose dataset is located in datasource ${running.datasource}.`,
    );
  }
  if (running.zone !== next.zone)
    throw invalid(
      ["dataset"],
      `The time zone is fixed once approved, and is ${running.zone}. Request a new ingestion.`,
    );
  if (running.partitionSize !== next.partitionSize || running.source.kind !== next.source.kind) {
    throw invalid(
      ["dataset"],
      "The kind and size of a dataset's partitions are fixed once an ingestion of it is approved. Request a new ingestion.",
    );
  }
}
