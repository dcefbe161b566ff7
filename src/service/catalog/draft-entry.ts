import { isEqual } from "es-toolkit";
import type { DatasetManifest } from "../../model/dataset";
import { HengeError } from "../../model/errors";
import { audit } from "../audit";
import type { Tx } from "../db/database";
import { toJson } from "../db/json";
import { actsFor, isAdmin, requireAdmin } from "../people/actor";
import { type Draft, ensureTeam, type Proposed, teamFor } from "./draft";
import { isGranted, type ManifestOf } from "./visible";

type Entry = ManifestOf<"Cluster" | "Connection" | "Dataset">;

/** Clusters, connections and datasets change at once, with no review. */
export async function draftEntry(catalog: Proposed, manifest: Entry): Promise<Draft> {
  const { db, actor } = catalog;
  const where = { name: manifest.name };
  if (manifest.kind === "Dataset") {
    const before = await db.dataset.findUnique({ where });
    const teamName = teamFor(actor, manifest, before?.teamName);
    await requireLocation(catalog, manifest, teamName);
    const owned = { ...manifest, team: teamName };
    return draftOf(catalog, owned, before?.manifest, async (tx) => {
      const row = { manifest: toJson(owned), teamName };
      await ensureTeam(tx, teamName);
      await tx.dataset.upsert({ where, create: { ...where, ...row }, update: row });
    });
  }

  requireAdmin(actor, `define a ${manifest.kind.toLowerCase()}`);
  const upsert = { where, create: { ...where, manifest: toJson(manifest) }, update: { manifest: toJson(manifest) } };
  return manifest.kind === "Cluster"
    ? draftOf(catalog, manifest, (await db.cluster.findUnique({ where }))?.manifest, (tx) => tx.cluster.upsert(upsert))
    : draftOf(catalog, manifest, (await db.connection.findUnique({ where }))?.manifest, (tx) =>
        tx.connection.upsert(upsert),
      );
}

function draftOf({ actor }: Proposed, after: Entry, before: unknown, store: (tx: Tx) => Promise<unknown>): Draft {
  const { kind, name } = after;
  if (isEqual(before, after)) return { kind, name, action: "unchanged" };
  return {
    kind,
    name,
    action: before ? "updated" : "created",
    async write(tx) {
      await store(tx);
      await audit(tx, {
        actor: actor.email,
        action: before ? "update" : "create",
        subject: `${kind} ${name}`,
        detail: { before, after },
      });
    },
  };
}

/** A dataset must not show its team anything that they were not granted. */
async function requireLocation(
  { db, actor, find }: Proposed,
  { locations: [location] }: DatasetManifest,
  team: string,
) {
  if ("connection" in location) {
    const connection = await find("Connection", location.connection, ["locations", 0, "connection"]);
    if (isAdmin(actor) || isGranted(connection, team)) return;
    throw new HengeError(
      "forbidden",
      `Connection ${connection.name} is not granted to team ${team}. Ask an admin to add it.`,
    );
  }
  const { cluster, datasource } = location;
  await find("Cluster", cluster, ["locations", 0, "cluster"]);
  const owner = await db.ingestion.findUnique({
    where: { clusterName_datasource: { clusterName: cluster, datasource } },
  });
  // An ingestion that has only been requested proves nothing: it may name anybody's datasource.
  if (isAdmin(actor) || (owner?.claimed && actsFor(actor, owner.teamName))) return;
  throw new HengeError(
    "forbidden",
    `Datasource ${datasource} is not one that Henge loads for your teams. Wait until its ingestion is approved, or ask an admin to define this dataset.`,
  );
}
