import { HengeError, InvalidManifests, invalid, type Problem } from "../../model/errors";
import type { Kind } from "../../model/kind";
import type { Manifest } from "../../model/manifest";
import type { Tx } from "../db/database";
import type { Context } from "../henge";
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
export interface Proposed extends Context {
  manifests: Manifest[];
  /** Throws a problem at `path` if there is none that the actor may see. */
  find<K extends Kind>(kind: K, name: string, path: Problem["path"]): Promise<ManifestOf<K>>;
}

export const proposed = (context: Context, manifests: Manifest[]): Proposed => ({
  ...context,
  manifests,
  async find<K extends Kind>(kind: K, name: string, path: Problem["path"]) {
    const added = manifests.filter((each): each is ManifestOf<K> => each.kind === kind);
    const found = added.find((each) => each.name === name) ?? (await visible(context.db, context.actor, kind, name))[0];
    if (found) return found;
    const error = await notFound(
      context.db,
      context.actor,
      kind,
      name,
      added.map((each) => each.name),
    );
    throw invalid(path, error.message);
  },
});

/** The team that a manifest is for, provided that the actor may act for it and for the one that owns it now. */
export function teamFor(
  actor: Actor,
  manifest: ManifestOf<"Dataset" | "Ingestion">,
  owner: string | undefined,
): string {
  if (owner && !actsFor(actor, owner)) {
    throw new HengeError(
      "forbidden",
      `${manifest.kind} ${manifest.name} belongs to another team. Choose another name.`,
    );
  }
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
