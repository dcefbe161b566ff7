import type { Prisma } from "../../generated/prisma/client";
import type { ClusterManifest } from "../../model/cluster";
import type { ConnectionManifest } from "../../model/connection";
import type { DatasetManifest } from "../../model/dataset";
import type { IngestionManifest } from "../../model/ingestion";
import type { Settings } from "../../model/settings";

/** The JSON columns hold only what Henge checked before writing, so reading them needs types and no more checks. */

type Json = Prisma.JsonValue;
const as = <T>(json: Json) => json as T;

export const clusterOf = (row: { manifest: Json }) => as<ClusterManifest>(row.manifest);
export const connectionOf = (row: { manifest: Json }) => as<ConnectionManifest>(row.manifest);
export const datasetOf = (row: { manifest: Json }) => as<DatasetManifest>(row.manifest);
export const ingestionOf = (row: { manifest: Json }) => as<IngestionManifest>(row.manifest);
export const pinnedOf = (row: { pinned: Json }) => as<DatasetManifest>(row.pinned);
export const settingsOf = (row: { settings: Json }) => as<Settings>(row.settings);

export const toJson = (value: object) => value as Prisma.InputJsonObject;

/** Rejected rows may hold any bytes, and PostgreSQL refuses NUL and half a surrogate pair. */
export const serialize = (value: unknown): string =>
  JSON.stringify(value).replace(/\\\\|\\u(?:0000|d[89a-f]..)/g, (escaped) => (escaped === "\\\\" ? escaped : "\uFFFD"));
