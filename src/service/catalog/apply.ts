import { digest } from "../../model/digest";
import { HengeError } from "../../model/errors";
import { kinds } from "../../model/kind";
import { parseManifests } from "../../model/manifest";
import type { Context } from "../henge";
import { draftRequests } from "../request/draft-requests";
import { changeCatalog } from "./change";
import { type Draft, type Outcome, type Proposed, proposed, within } from "./draft";
import { draftEntry } from "./draft-entry";

class NotAsked extends Error {}

/** Creates or updates what the manifests describe, all or nothing. */
export async function applyManifests(
  { db, actor }: Context,
  input: { manifests: unknown[]; dryRun: boolean },
): Promise<Outcome[]> {
  const manifests = parseManifests(input.manifests);
  // Druid is too slow to be asked inside the transaction. If the catalog changes first, drafting is done again there
  // from the answers already given.
  const answers = new Map<string, Promise<unknown>>();
  const recall = <T>(about: unknown) =>
    (answers.get(digest(about)) as Promise<T> | undefined) ?? Promise.reject(new NotAsked());
  const ask = <T>(about: unknown, question: () => Promise<T>) => {
    if (!answers.has(digest(about))) answers.set(digest(about), question());
    return recall<T>(about);
  };

  for (let attempt = 0; attempt < 5; attempt++) {
    const { catalogVersion } = await db.install.findFirstOrThrow();
    const drafts = await draftAll(proposed({ db, actor }, manifests, ask));
    if (input.dryRun || drafts.every(({ write }) => !write)) return outcomesOf(drafts);
    try {
      return await changeCatalog(db, async (tx, version) => {
        const current =
          version === catalogVersion ? drafts : await draftAll(proposed({ db: tx, actor }, manifests, recall));
        for (const { write } of current) await write?.(tx);
        return outcomesOf(current);
      });
    } catch (error) {
      if (!(error instanceof NotAsked)) throw error;
    }
  }
  throw new HengeError(
    "conflict",
    "What the manifests refer to kept changing while they were being checked. Try again.",
  );
}

const outcomesOf = (drafts: Draft[]): Outcome[] => drafts.map(({ write: _write, ...outcome }) => outcome);

async function draftAll(catalog: Proposed): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (const kind of kinds) {
    for (const [index, manifest] of catalog.manifests.entries()) {
      if (manifest.kind === kind && manifest.kind !== "Ingestion")
        drafts.push(await within([index], draftEntry(catalog, manifest)));
    }
  }
  return [...drafts, ...(await draftRequests(catalog))];
}
