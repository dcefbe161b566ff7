import { isEqual } from "es-toolkit";
import { pinnedPartOf } from "../../model/dataset";
import { invalid } from "../../model/errors";
import type { IngestionManifest } from "../../model/ingestion";
import type { Settings } from "../../model/settings";
import { audit } from "../audit";
import { type Draft, ensureTeam, type Proposed, teamFor } from "../catalog/draft";
import type { LoaderOf } from "../catalog/facts";
import { ingestionOf, pinnedOf, settingsOf, toJson } from "../db/json";
import { settle } from "./settle";

/** A new or changed ingestion becomes a request. It replaces any that is still open, and changes nothing that runs. */
export async function draftRequest(
  catalog: Proposed,
  typed: IngestionManifest,
  { isFollowing, loaderOf }: { isFollowing: boolean; loaderOf: LoaderOf },
): Promise<Draft & { settings: Settings }> {
  const { db, actor } = catalog;
  const { kind, name } = typed;
  const ingestion = await db.ingestion.findUnique({
    where: { name },
    include: { revisions: { orderBy: { number: "desc" }, take: 1 } },
  });
  // A dataset's owner opens requests on every ingestion of it, whosever they are.
  const team = isFollowing && typed.team ? typed.team : teamFor(actor, typed, ingestion?.teamName);
  const manifest = { ...typed, team };

  const [newest] = ingestion?.revisions ?? [];
  const running = ingestion?.approved
    ? await db.revision.findFirst({ where: { ingestionId: ingestion.id, number: ingestion.approved } })
    : null;
  const pinned = pinnedPartOf(await catalog.find("Dataset", manifest.dataset, ["dataset"]));
  const same = [newest?.state === "withdrawn" ? null : newest, running].find(
    (revision) =>
      revision && isEqual(ingestionOf(revision), manifest) && isEqual(pinnedPartOf(pinnedOf(revision)), pinned),
  );
  const isReverting = isFollowing && same === running && newest?.state === "pending";
  if (same && !isReverting) {
    const note =
      same.state === "rejected"
        ? `It was rejected, and must change to be requested again: ${same.rejectionReason}`
        : newest?.state === "pending"
          ? `Revision ${newest.number} awaits review.`
          : undefined;
    return { kind, name, action: "unchanged", revision: same.number, note, settings: settingsOf(same) };
  }
  if (ingestion?.state === "retired")
    throw invalid(["name"], `Ingestion ${name} is retired. Resume it first, or choose another name.`);

  const { dataset, cluster, facts, settings } = await settle(catalog, manifest, loaderOf);
  const number = (newest?.number ?? 0) + 1;
  return {
    kind,
    name,
    action: "requested",
    revision: number,
    note: facts.columns.length === 0 ? `Its columns were not checked. ${facts.problem ?? ""}`.trim() : undefined,
    settings,
    async write(tx) {
      await ensureTeam(tx, team);
      const unapproved = {
        teamName: team,
        clusterName: cluster.name,
        datasource: settings.datasource,
        state: "pending" as const,
      };
      const { id } = await tx.ingestion.upsert({
        where: { name },
        create: { name, ...unapproved },
        update: running ? {} : unapproved,
      });
      await tx.revision.updateMany({ where: { ingestionId: id, state: "pending" }, data: { state: "superseded" } });
      const revision = { manifest: toJson(manifest), pinned: toJson(dataset), settings: toJson(settings) };
      await tx.revision.create({
        data: { ingestionId: id, number, ...revision, datasetName: dataset.name, requestedById: actor.id },
      });
      await audit(tx, {
        actor: actor.email,
        action: "request",
        subject: `Ingestion ${name}`,
        detail: { revision: number, after: manifest },
      });
    },
  };
}
