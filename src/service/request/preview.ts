import { sumBy } from "es-toolkit";
import { druidAt } from "../../druid/client";
import { periodAt } from "../../model/calendar";
import type { ClusterManifest } from "../../model/cluster";
import type { Row } from "../../model/column";
import { HengeError, messageOf } from "../../model/errors";
import { parseManifests } from "../../model/manifest";
import { segmentsOf } from "../../model/run";
import type { Settings } from "../../model/settings";
import { iso } from "../../model/span";
import { storeOf } from "../../sources/stores";
import { loadRecipe, loadTask } from "../../spec/load";
import { proposed, requireOwner, within } from "../catalog/draft";
import { sampleFolders, sampleRows } from "../catalog/sample";
import type { Db } from "../db/database";
import { clusterOf, connectionOf, settingsOf } from "../db/json";
import type { Context } from "../henge";
import { findIngestion } from "../ingestion/find";
import { judgeSample } from "./judge-sample";
import { settle } from "./settle";

/** What the newest revision would load. */
export async function previewRevision({ db, actor }: Context, { name }: { name: string }) {
  const ingestion = await findIngestion(db, actor, name);
  const revision = await db.revision.findFirstOrThrow({
    where: { ingestionId: ingestion.id },
    orderBy: { number: "desc" },
  });
  const cluster = clusterOf(await db.cluster.findUniqueOrThrow({ where: { name: ingestion.clusterName } }));
  return { name, revision: revision.number, ...(await preview(db, cluster, settingsOf(revision))) };
}

/** What a request would load, before it is made. */
export async function previewManifest(context: Context, input: { manifest: unknown }) {
  const [manifest] = parseManifests([input.manifest]);
  if (manifest?.kind !== "Ingestion") throw new HengeError("invalid", "Only an ingestion has a preview.");
  // The preview of an edit draws on the revision that runs.
  requireOwner(
    context.actor,
    manifest,
    (await context.db.ingestion.findUnique({ where: { name: manifest.name } }))?.teamName,
  );
  const { cluster, settings } = await within([0], settle(proposed(context, []), manifest));
  return preview(context.db, cluster, settings);
}

/** Runs the census's and the load's own recipes through Druid's sampler, so that what is shown is what loads. */
async function preview(db: Db, cluster: ClusterManifest, settings: Settings) {
  const { inputSource, partition, problem } = await inputFor(db, cluster, settings);
  const period = periodAt(settings, partition && settings.partitionSize !== "all" ? partition.time : settings.start);
  const load = { inputSource, periods: [period], clean: false, unparseable: 0 };
  const spec: unknown = loadTask("preview", settings, load);
  const blank = { spec, sampledFrom: partition?.folder ?? null, rows: [] as Row[], estimate: null };
  if (settings.source.kind === "folders" && !partition) return { ...blank, problems: problem ? [problem] : [] };

  const druid = druidAt(cluster);
  const { read, problems } = await judgeSample(druid, settings, inputSource, partition);
  const sampled = await druid
    .sample(loadRecipe(settings, { ...load, periods: [] }), sampleRows)
    .catch((error: unknown) => {
      if (!messageOf(error).includes("minTimestamp")) throw error;
      problems.push("Some rows are dated before 1970. They would load, but Druid's sampler cannot show them.");
      return [];
    });
  const stored = sampled.flatMap(({ parsed }) => (parsed ? [parsed] : []));
  const loadedRows = sumBy(stored, (row) => Number(row.count));
  return {
    ...blank,
    rows: stored.slice(0, 20).map((row) => shown(row, settings)),
    problems: [...(problem ? [problem] : []), ...problems],
    /** Of the sample only. A whole period usually rolls up further. */
    estimate: {
      sampledRows: read,
      loadedRows,
      storedRows: stored.length,
      partitionBytes: partition ? sumBy(partition.files, ({ size }) => size) : null,
    },
  };
}

async function inputFor(db: Db, cluster: ClusterManifest, settings: Settings) {
  const { source, start, end, partitionSize } = settings;
  if (source.kind === "druid")
    return { inputSource: segmentsOf(source.datasource, { start, end: end ?? Math.max(Date.now(), start + 1) }) };
  const connection = connectionOf(await db.connection.findUniqueOrThrow({ where: { name: source.connection } }));
  const {
    partitions: [partition],
    problem,
  } = await sampleFolders(connection, cluster, source, partitionSize === "all" ? undefined : (end ?? undefined));
  return {
    inputSource: storeOf(connection).inputSource(partition?.files.filter(({ size }) => size > 0).slice(0, 20) ?? []),
    partition,
    problem,
  };
}

/** Sketches are bytes, and a first or last value is stored beside its time. */
function shown(row: Row, { dimensions, metrics }: Settings): Row {
  const cellOf = ({ name, type }: Settings["metrics"][number]) => {
    const value = row[name] ?? null;
    if (type === "distinct" || type === "quantiles") return "(sketch)";
    return typeof value === "object" && value && "rhs" in value ? value.rhs : value;
  };
  return {
    __time: iso(Number(row.__time)),
    ...Object.fromEntries(dimensions.map(({ name }) => [name, row[name] ?? null])),
    count: row.count,
    ...Object.fromEntries(metrics.map((metric) => [metric.name, cellOf(metric)])),
  };
}
