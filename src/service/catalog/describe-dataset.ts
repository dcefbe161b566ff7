import { label } from "../../model/calendar";
import { HengeError } from "../../model/errors";
import type { Context } from "../henge";
import { ownedBy } from "../people/actor";
import { proposed } from "./draft";
import { factsOf } from "./facts";
import { findVisible, visible } from "./visible";

/** A dataset's columns and first rows, as Druid's sampler reads them, and the ingestions that it feeds. */
export async function describeDataset(context: Context, { name }: { name: string }) {
  const { db, actor } = context;
  const dataset = await findVisible(db, actor, "Dataset", name);
  const [location] = dataset.locations;
  const clusters = await visible(db, actor, "Cluster", "cluster" in location ? location.cluster : undefined);
  if (!clusters[0])
    throw new HengeError("conflict", "Druid reads the sample, and there is no cluster yet. Ask an admin to add one.");

  const facts = await factsOf(proposed(context, []), dataset, clusters[0]);
  const declared = new Map(Object.entries(dataset.columns ?? {}));
  const unsampled = [...declared.keys()].filter((column) => !facts.columns.some((each) => each.name === column));
  const ingestions = await db.ingestion.findMany({
    where: { ...ownedBy(actor), revisions: { some: { datasetName: name } } },
    select: { name: true, state: true },
    orderBy: { name: "asc" },
  });
  const [newest] = facts.partitions;
  return {
    manifest: dataset,
    clusters: clusters.map((cluster) => cluster.name),
    zone: facts.zone,
    period: facts.usualPeriod,
    finest: facts.finest,
    columns: [
      ...facts.columns,
      ...unsampled.map((column) => ({ name: column, type: "unknown" as const, sparse: true })),
    ].map((column) => ({
      ...column,
      type: declared.get(column.name) ?? column.type,
    })),
    sampledFrom: newest?.folder ?? null,
    /** The start of the newest partition that was sampled. */
    newest: newest && facts.partitionSize !== "all" ? label(newest.time, facts.zone, "day") : null,
    rows: newest?.rows.slice(0, 10) ?? [],
    problem: facts.problem,
    ingestions,
  };
}
