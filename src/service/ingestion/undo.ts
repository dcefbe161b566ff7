import { sumBy } from "es-toolkit";
import { HengeError } from "../../model/errors";
import type { Run } from "../../model/run";
import { count } from "../../model/words";
import { runOf } from "../db/ledger";
import type { Context } from "../henge";
import { ownedBy } from "../people/actor";
import { draftUndo, startUndo } from "../poller/undo";
import { actOn } from "./act";

/** Restores what a run replaced, and holds those periods. */
export async function undo(context: Context, input: { run: string; dryRun: boolean }) {
  const { db, actor } = context;
  const row = await db.run.findUnique({
    where: { id: input.run, ingestion: ownedBy(actor) },
    include: { ingestion: true },
  });
  if (!row)
    throw new HengeError(
      "not-found",
      `There is no run "${input.run}" that you can see. \`henge runs NAME\` lists an ingestion's runs.`,
    );
  const target = runOf(row);
  return actOn(context, row.ingestion.name, "undo", async (pass) => {
    const run = await draftUndo(pass, target);
    if (!input.dryRun) await startUndo(pass, run, actor.email);
    const { name } = row.ingestion;
    const rowsOf = ({ periods }: Run) =>
      count(
        sumBy(periods, ({ expected }) => expected),
        "row",
      );
    const effect = `${count(run.periods.length, "period")} of ${name} will go from ${rowsOf(target)} back to ${rowsOf(run)}, and be held until the input changes or someone backfills.`;
    return { id: input.dryRun ? null : run.id, name, effect };
  });
}
