import { druidAt } from "../../druid/client";
import type { ClusterManifest } from "../../model/cluster";
import type { Column } from "../../model/column";
import { type DatasetManifest, placeOf } from "../../model/dataset";
import { invalid } from "../../model/errors";
import { partitionSizeOf } from "../../model/path-template";
import type { Facts } from "../../model/resolve";
import { millisOf } from "../../model/scalars";
import { type Settings, type Stored, storedBy } from "../../model/settings";
import { connectionOf, settingsOf } from "../db/json";
import type { Proposed } from "./draft";
import { type Sample, sampleFolders } from "./sample";

/** The settings of the ingestion that loads a datasource, if Henge has one. */
export type LoaderOf = (datasource: string) => Promise<Settings | undefined>;

/** From the newest revision that is asked for or approved. */
export const storedLoader =
  ({ db }: Proposed, clusterName: string): LoaderOf =>
  async (datasource) => {
    const where = { ingestion: { clusterName, datasource }, state: { in: ["pending" as const, "approved" as const] } };
    const revision = await db.revision.findFirst({ where, orderBy: { number: "desc" } });
    return revision ? settingsOf(revision) : undefined;
  };

/** Learns what a request needs to know of its dataset, as `cluster` would read it. */
export async function factsOf(
  catalog: Proposed,
  dataset: DatasetManifest,
  cluster: ClusterManifest,
  options: { before?: number; loaderOf?: LoaderOf } = {},
): Promise<Facts & Sample> {
  const place = placeOf(dataset);
  if ("connection" in place) {
    // The right to see the dataset is the right to read it, even for a team that could not have defined it.
    const name = place.connection;
    const connection =
      catalog.manifests.filter((each) => each.kind === "Connection").find((each) => each.name === name) ??
      connectionOf(await catalog.db.connection.findUniqueOrThrow({ where: { name } }));
    const partitionSize = place.snapshots ? "all" : partitionSizeOf(place.path);
    const before = partitionSize === "all" ? undefined : options.before;
    const sample = await catalog.ask(["sample", connection, cluster, place, before], () =>
      sampleFolders(connection, cluster, place, before),
    );
    return {
      ...sample,
      dataset,
      source: place,
      zone: place.zone,
      partitionSize,
      lateness: dataset.lateness ? millisOf(dataset.lateness) : 1,
      finest: "none",
      usualPeriod: partitionSize === "all" ? "day" : partitionSize,
    };
  }

  const { datasource } = place;
  if (place.cluster !== cluster.name) {
    throw invalid(
      ["cluster"],
      `Dataset ${dataset.name} is in cluster ${place.cluster}, and Druid reads only its own segments.`,
    );
  }
  const loader = await (options.loaderOf ?? storedLoader(catalog, cluster.name))(datasource);
  const stored = loader
    ? storedBy(loader)
    : await catalog.ask(["describe", cluster, datasource], () => druidAt(cluster).describe(datasource));
  if (!stored)
    throw invalid(
      ["dataset"],
      `Cluster ${cluster.name} serves no datasource "${datasource}". Check the dataset's location.`,
    );
  return {
    partitions: [],
    columns: columnsOf(stored),
    problem: null,
    dataset,
    source: { kind: "druid", datasource, stored },
    zone: loader?.zone ?? "UTC",
    partitionSize: "period",
    lateness: 0,
    finest: stored.queryGranularity,
    usualPeriod: loader?.periodSize ?? "day",
  };
}

const columnsOf = ({ dimensions, metrics }: Stored): Column[] => [
  ...dimensions.map(({ name, type }) => ({ name, type, sparse: false })),
  ...metrics.map(({ name, valueType }) => ({ name, type: valueType, sparse: false })),
];
