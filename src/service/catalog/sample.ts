import { mapKeys, pickBy } from "es-toolkit";
import { type Druid, druidAt } from "../../druid/client";
import type { ClusterManifest } from "../../model/cluster";
import { type Column, headerName, inferColumns, type Row } from "../../model/column";
import type { ConnectionManifest } from "../../model/connection";
import type { Folders } from "../../model/dataset";
import { HengeError } from "../../model/errors";
import type { InputFile } from "../../model/partition";
import { newestFirst } from "../../sources/folders";
import { storeOf } from "../../sources/stores";
import { rowsRecipe } from "../../spec/sample";

export interface SampledPartition {
  folder: string;
  time: number;
  files: InputFile[];
  rows: Row[];
}

export interface Sample {
  /** Newest first. */
  partitions: SampledPartition[];
  columns: Column[];
  /** Why there is less to show than there might be. */
  problem: string | null;
}

export const sampleRows = 500;
const partitionsSampled = 3;
const partitionsTried = 30;

/** Has Druid's sampler read the start of the newest partitions before `before`. Ready ones are preferred. */
export async function sampleFolders(
  connection: ConnectionManifest,
  cluster: ClusterManifest,
  folders: Folders,
  before?: number,
): Promise<Sample> {
  const store = storeOf(connection);
  const druid = druidAt(cluster);
  const partitions: SampledPartition[] = [];
  let problem: string | null = null;
  try {
    const found = [];
    for await (const listing of newestFirst(store, folders, before)) {
      found.push({ ...listing, files: listing.files.filter(({ size }) => size > 0) });
      const usable = found.filter(({ lacking, files }) => !lacking && files.length > 0);
      if (usable.length === partitionsSampled || found.length === partitionsTried) break;
    }
    const filled = found.filter(({ files }) => files.length > 0);
    const ready = filled.filter(({ lacking }) => !lacking);
    if (filled.length === 0)
      problem = `There is nothing to sample yet: no folder like ${store.locate(folders.path)} has files.`;

    for (const { folder, time, files } of (ready.length > 0 ? ready : filled).slice(0, partitionsSampled)) {
      const rows = await readRows(druid, rowsRecipe(store.inputSource(files.slice(0, 20)), folders.format));
      if (typeof rows === "string")
        problem ??= `${folder} cannot be read as ${folders.format.type.toUpperCase()}: ${rows}`;
      else partitions.push({ folder, time, files, rows });
    }
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    problem =
      error instanceof HengeError ? error.message : `${store.locate(folders.path)} cannot be reached: ${error.message}`;
  }
  return { partitions, columns: inferColumns(partitions.map(({ rows }) => rows)), problem };
}

/** The rows, or why there are none. */
async function readRows(druid: Druid, recipe: ReturnType<typeof rowsRecipe>): Promise<Row[] | string> {
  try {
    const sampled = await druid.sample(recipe, sampleRows);
    const rows = sampled
      .flatMap(({ input, error }) => (input && !error ? [mapKeys(input, (_, key) => headerName(key))] : []))
      .map((row): Row => pickBy(row, (_, key) => !key.startsWith("__")))
      .filter((row) => Object.values(row).some((value) => value !== null));
    return rows.length > 0 ? rows : (sampled.find(({ error }) => error)?.error?.slice(0, 300) ?? "it has no rows.");
  } catch (error) {
    if (error instanceof HengeError && error.code === "invalid") return error.message;
    throw error;
  }
}
