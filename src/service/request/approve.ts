import { isEqual } from "es-toolkit";
import { isCoarser } from "../../model/calendar";
import { HengeError } from "../../model/errors";
import { chosenColumns, type Settings, type Stored, storedBy } from "../../model/settings";
import { audit } from "../audit";
import { changeCatalog } from "../catalog/change";
import type { Tx } from "../db/database";
import { clusterOf, ingestionOf, settingsOf } from "../db/json";
import type { Context } from "../henge";
import { currentRevisions, readersOf } from "./revisions";
import { openRequest } from "./rules";
import { isTaken, takenMessage } from "./settle";

/** From here on the revision runs. Periods loaded before stay as they are, and show as outdated if it would differ. */
export async function approve(
  { db, actor, poller }: Context,
  input: { name: string; revision: number },
): Promise<void> {
  const { ingestion: seen } = await openRequest(db, actor, "approve", input);
  const cluster = clusterOf(await db.cluster.findUniqueOrThrow({ where: { name: seen.clusterName } }));
  if (!seen.claimed && (await isTaken(cluster, seen.datasource)))
    throw new HengeError("conflict", takenMessage(seen.datasource));

  await changeCatalog(db, async (tx) => {
    const { ingestion, request, where } = await openRequest(tx, actor, "approve", input);
    await requireFit(tx, ingestion, settingsOf(request));
    await tx.revision.update({ where, data: { state: "approved", reviewedById: actor.id, reviewedAt: new Date() } });
    await tx.ingestion.update({
      where: { id: ingestion.id },
      data: {
        approved: request.number,
        state: ingestion.approved ? undefined : "active",
        teamName: ingestionOf(request).team,
        version: { increment: 1 },
      },
    });
    await audit(tx, {
      actor: actor.email,
      action: "approve",
      subject: `Ingestion ${ingestion.name}`,
      detail: { revision: request.number },
    });
  });
  // So that the periods are there to be seen when this returns.
  await poller.worker(seen.id).act(async () => {});
}

/** A derived ingestion would load nulls from a column that its upstream lacks, so neither may be approved into that. */
async function requireFit(
  tx: Tx,
  ingestion: { name: string; clusterName: string; datasource: string },
  settings: Settings,
) {
  const { source } = settings;
  const upstreams =
    source.kind === "druid"
      ? await currentRevisions(tx, { ingestion: { clusterName: ingestion.clusterName, datasource: source.datasource } })
      : [];
  if (upstreams[0]) {
    const running = upstreams.find(({ state }) => state === "approved");
    const lacking = running ? misfit(settingsOf(running), settings) : "its rows";
    if (lacking)
      throw new HengeError(
        "conflict",
        `${ingestion.name} needs ${lacking} from ${upstreams[0].name}. Approve a revision of that one that has it first.`,
      );
  }
  for (const reader of await currentRevisions(tx, readersOf(ingestion))) {
    const lacking =
      reader.state === "approved" && reader.ingestion.state !== "retired" && misfit(settings, settingsOf(reader));
    if (lacking)
      throw new HengeError(
        "conflict",
        `${reader.name} is derived from ${ingestion.name}, and needs ${lacking} as it is. Change or retire that one first.`,
      );
  }
}

function misfit(upstream: Settings, derived: Settings): string | undefined {
  if (derived.source.kind !== "druid") return undefined;
  if (isCoarser(upstream.queryGranularity, derived.queryGranularity)) return `time to the ${derived.queryGranularity}`;
  const columnIn = ({ dimensions, metrics }: Stored, column: string) =>
    [...dimensions, ...metrics].find(({ name }) => name === column);
  const { stored } = derived.source;
  const column = chosenColumns(derived).find(
    (each) => !isEqual(columnIn(storedBy(upstream), each), columnIn(stored, each)),
  );
  return column && `the column ${column}`;
}
