import { HengeError } from "../../model/errors";
import { kinds } from "../../model/kind";
import { type Manifest, parseManifests } from "../../model/manifest";
import type { Context } from "../henge";
import { draftRequests } from "../request/draft-requests";
import { changeCatalog } from "./change";
import { type Draft, type Outcome, proposed, within } from "./draft";
import { draftEntry } from "./draft-entry";

class CatalogChanged extends Error {}

/** Creates or updates what the manifests describe, all or nothing. */
export async function applyManifests(
  context: Context,
  input: { manifests: unknown[]; dryRun: boolean },
): Promise<Outcome[]> {
  const manifests = parseManifests(input.manifests);
  const { db } = context;
  for (let attempt = 0; attempt < 30; attempt++) {
    // Drafting asks Druid for samples, which is too slow to do inside the transaction.
    const { catalogVersion } = await db.install.findFirstOrThrow();
    const drafts = await draftAll(context, manifests);
    const outcomes = drafts.map(({ write: _write, ...outcome }) => outcome);
    if (input.dryRun || drafts.every(({ write }) => !write)) return outcomes;
    try {
      await changeCatalog(db, async (tx, version) => {
        if (version !== catalogVersion) throw new CatalogChanged();
        for (const { write } of drafts) await write?.(tx);
      });
      return outcomes;
    } catch (error) {
      if (!(error instanceof CatalogChanged)) throw error;
    }
  }
  throw new HengeError("conflict", "The catalog kept changing while the manifests were being checked. Try again.");
}

async function draftAll(context: Context, manifests: Manifest[]): Promise<Draft[]> {
  const catalog = proposed(context, manifests);
  const drafts: Draft[] = [];
  for (const kind of kinds) {
    for (const [index, manifest] of manifests.entries()) {
      if (manifest.kind === kind && manifest.kind !== "Ingestion")
        drafts.push(await within([index], draftEntry(catalog, manifest)));
    }
  }
  return [...drafts, ...(await draftRequests(catalog))];
}
