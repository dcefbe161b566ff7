import { HengeError, InvalidManifests, invalid, type Problem } from "../../model/errors";
import type { Kind } from "../../model/kind";
import type { Manifest } from "../../model/manifest";
import type { Tx } from "../db/database";
import { type Actor, actsFor, defaultTeam } from "../people/actor";
import { type ManifestOf, notFound, visible } from "./visible";

/** What applying one manifest would do. */
export interface Outcome {
  kind: Kind;
  name: string;
  action: "created" | "updated" | "requested" | "unchanged";
  revision?: number;
  note?: string;
}

export interface Draft extends Outcome {
  write?(tx: Tx): Promise<unknown>;
}

/** The catalog as it would be with these manifests applied. */
export interface Proposed {
  db: Tx;
  actor: Actor;
  /** Puts a question to Druid or a store. `about` is all that its answer depends on. */
  ask<T>(about: unknown, question: () => Promise<T>): Promise<T>;
  manifests: Manifest[];
  /** Throws a problem at `path` if there is none that the actor may see. */
  find<K extends Kind>(kind: K, name: string, path: Problem["path"]): Promise<ManifestOf<K>>;
}

export const proposed = (
  { db, actor }: Pick<Proposed, "db" | "actor">,
  manifests: Manifest[],
  ask: Proposed["ask"] = (_about, question) => question(),
): Proposed => ({
  db,
  actor,
  ask,
  manifests,
  async find<K extends Kind>(kind: K, name: string, path: Problem["path"]) {
    const added = manifests.filter((each): each is ManifestOf<K> => each.kind === kind);
    const found = added.find((each) => each.name === name) ?? (await visible(db, actor, kind, name))[0];
    if (found) return found;
    const error = await notFound(
      db,
      actor,
      kind,
      name,
      added.map((each) => each.name),
    );
    throw invalid(path, error.message);
  },
});

export function requireOwner(actor: Actor, manifest: Manifest, owner: string | undefined): void {
  if (owner && !actsFor(actor, owner)) {
    throw new HengeError(
      "forbidden",
      `${manifest.kind} ${manifest.name} belongs to another team. Choose another name.`,
    );
  }
}

/** The team that a manifest is for, provided that the actor may act for it and for the one that owns it now. */
export function teamFor(
  actor: Actor,
  manifest: ManifestOf<"Dataset" | "Ingestion">,
  owner: string | undefined,
): string {
  requireOwner(actor, manifest, owner);
  const team = manifest.team ?? owner ?? (actor.teams.length === 1 ? actor.teams[0] : undefined) ?? defaultTeam;
  if (actsFor(actor, team)) return team;
  throw new HengeError(
    "forbidden",
    `You are not in team ${team}. Set "team" to one of yours: ${actor.teams.join(", ")}.`,
  );
}

export const ensureTeam = (tx: Tx, name: string) => tx.team.createMany({ data: { name }, skipDuplicates: true });

/** Has problems that are relative to one manifest say which. */
export const within = <T>(place: Problem["path"], work: Promise<T>): Promise<T> =>
  work.catch((error: unknown) => {
    if (!(error instanceof InvalidManifests)) throw error;
    throw new InvalidManifests(error.problems.map(({ path, message }) => ({ path: [...place, ...path], message })));
  });
