import type { ConnectionManifest } from "../../model/connection";
import type { DatasetManifest } from "../../model/dataset";
import { HengeError } from "../../model/errors";
import type { Kind } from "../../model/kind";
import type { Manifest } from "../../model/manifest";
import { suggest } from "../../model/words";
import type { Tx } from "../db/database";
import { clusterOf, connectionOf, datasetOf, ingestionOf } from "../db/json";
import { type Actor, actsFor, isAdmin, ownedBy } from "../people/actor";

export type ManifestOf<K extends Kind> = Extract<Manifest, { kind: K }>;

export const isGranted = ({ teams }: ConnectionManifest, team: string): boolean => !teams || teams.includes(team);

const mayUse = (actor: Actor, connection: ConnectionManifest) =>
  isAdmin(actor) || actor.teams.some((team) => isGranted(connection, team));

/** Whoever may use a connection could describe the same files, so its datasets hide nothing from them. */
function maySee(
  actor: Actor,
  { team = "", locations: [location] }: DatasetManifest,
  usable: ConnectionManifest[],
): boolean {
  return actsFor(actor, team) || ("connection" in location && usable.some(({ name }) => name === location.connection));
}

/** The manifests of one kind that the actor may see, by name. This is the one place that decides it. */
export async function visible<K extends Kind>(db: Tx, actor: Actor, kind: K, name?: string): Promise<ManifestOf<K>[]> {
  const query = { where: { name }, orderBy: { name: "asc" } } as const;
  const readers: { [Each in Kind]: () => Promise<ManifestOf<Each>[]> } = {
    Cluster: async () => (await db.cluster.findMany(query)).map(clusterOf),
    Connection: async () =>
      (await db.connection.findMany(query)).map(connectionOf).filter((each) => mayUse(actor, each)),
    async Dataset() {
      const usable = await visible(db, actor, "Connection");
      return (await db.dataset.findMany(query)).map(datasetOf).filter((each) => maySee(actor, each, usable));
    },
    async Ingestion() {
      const rows = await db.ingestion.findMany({
        ...query,
        where: { name, ...ownedBy(actor) },
        include: { revisions: { select: { state: true, manifest: true }, orderBy: { number: "desc" } } },
      });
      // What is asked for, or else what runs, or else what was last asked for.
      return rows
        .flatMap(
          ({ revisions }) =>
            revisions.find(({ state }) => state === "pending" || state === "approved") ?? revisions[0] ?? [],
        )
        .map(ingestionOf);
    },
  };
  return readers[kind]();
}

export async function notFound(
  db: Tx,
  actor: Actor,
  kind: Kind,
  name: string,
  alsoValid: string[] = [],
): Promise<HengeError> {
  const names = [...alsoValid, ...(await visible(db, actor, kind)).map((each) => each.name)];
  return new HengeError(
    "not-found",
    `There is no ${kind.toLowerCase()} "${name}" that you can see. ${suggest(name, names)}`,
  );
}

export async function findVisible<K extends Kind>(db: Tx, actor: Actor, kind: K, name: string): Promise<ManifestOf<K>> {
  const [found] = await visible(db, actor, kind, name);
  if (!found) throw await notFound(db, actor, kind, name);
  return found;
}
