import { HengeError } from "../../model/errors";
import type { Kind } from "../../model/kind";
import { openStates } from "../../model/run";
import { listOf } from "../../model/words";
import { audit } from "../audit";
import type { Tx } from "../db/database";
import type { Context } from "../henge";
import { actsFor, requireAdmin } from "../people/actor";
import { currentRevisions, readersOf } from "../request/revisions";
import { changeCatalog } from "./change";
import { findVisible, visible } from "./visible";

/** Removes what nothing depends on. Nothing in Druid or in a store is touched. */
export function deleteManifest({ db, actor }: Context, { kind, name }: { kind: Kind; name: string }): Promise<void> {
  return changeCatalog(db, async (tx) => {
    const manifest = await findVisible(tx, actor, kind, name);
    if (manifest.kind === "Cluster" || manifest.kind === "Connection")
      requireAdmin(actor, `delete a ${kind.toLowerCase()}`);
    else if (manifest.kind === "Dataset" && !actsFor(actor, manifest.team ?? "")) {
      throw new HengeError(
        "forbidden",
        `Dataset ${name} belongs to team ${manifest.team}. Ask them or an admin to delete it.`,
      );
    }

    const datasetsAt = async (key: "cluster" | "connection") =>
      (await visible(tx, actor, "Dataset")).filter(({ locations: [at] }) =>
        Object.entries(at).some(([k, v]) => k === key && v === name),
      );
    const refuseIfUsed = (by: Kind, users: { name: string }[]) => {
      if (users.length === 0) return;
      const names = listOf([...new Set(users.map((user) => user.name))]);
      throw new HengeError("conflict", `${kind} ${name} is used by ${by} ${names}. Delete or change that first.`);
    };
    const where = { where: { name } };

    if (kind === "Cluster") {
      refuseIfUsed("Ingestion", await tx.ingestion.findMany({ where: { clusterName: name } }));
      refuseIfUsed("Dataset", await datasetsAt("cluster"));
      await tx.cluster.delete(where);
    } else if (kind === "Connection") {
      refuseIfUsed("Dataset", await datasetsAt("connection"));
      refuseIfUsed(
        "Ingestion",
        await currentRevisions(tx, { settings: { path: ["source", "connection"], equals: name } }),
      );
      await tx.connection.delete(where);
    } else if (kind === "Dataset") {
      refuseIfUsed("Ingestion", await currentRevisions(tx, { datasetName: name }));
      await tx.dataset.delete(where);
    } else {
      const ingestion = await requireStopped(tx, name);
      refuseIfUsed("Ingestion", await currentRevisions(tx, readersOf(ingestion)));
      await tx.ingestion.delete(where);
    }
    await audit(tx, { actor: actor.email, action: "delete", subject: `${kind} ${name}`, detail: { before: manifest } });
  });
}

async function requireStopped(tx: Tx, name: string) {
  const ingestion = await tx.ingestion.findUniqueOrThrow({ where: { name } });
  if (ingestion.state === "active" || ingestion.state === "paused") {
    throw new HengeError("conflict", `Ingestion ${name} is ${ingestion.state}. Retire it first: henge retire ${name}`);
  }
  if ((await tx.run.count({ where: { ingestionId: ingestion.id, state: { in: openStates } } })) > 0) {
    throw new HengeError("conflict", `Ingestion ${name} still has a run open. Try again when it has ended.`);
  }
  return ingestion;
}
