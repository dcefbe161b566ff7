import { sumBy } from "es-toolkit";
import { parseTime, periodAt } from "../../model/calendar";
import { HengeError } from "../../model/errors";
import { iso, startsOf } from "../../model/span";
import { explain } from "../../model/wait";
import { partitionsNear, surroundingsIn } from "../../plan/surroundings";
import { openLedger } from "../db/ledger";
import type { Context } from "../henge";
import { findIngestion } from "./find";

/** One period: why it is in its state, which partitions feed it, and the rows that they had rejected. */
export async function describePeriod({ db, actor }: Context, { name, at }: { name: string; at: string }) {
  const ledger = await openLedger(db, (await findIngestion(db, actor, name)).id);
  const missing = new HengeError("not-found", `Ingestion ${name} has no period at ${at}.`);
  if (!ledger) throw missing;
  const { settings } = ledger.revision;
  const [period] = await ledger.periodsAt([periodAt(settings, parseTime(at, settings.zone)).start]);
  if (!period) throw missing;

  const partitions = await ledger.partitionsAt(startsOf(partitionsNear([period], settings)), [period.start]);
  const { related, countIn } = surroundingsIn(partitions, settings)(period);
  return {
    start: iso(period.start),
    end: iso(period.end),
    state: period.state,
    reason: period.wait && explain(period.wait),
    rows: period.entry?.rows ?? null,
    revision: period.entry?.revision ?? null,
    run: period.entry?.run ?? null,
    partitions: related.map((partition) => ({
      folder: partition.folder,
      state: partition.unreachable ? "unreachable" : partition.state,
      files: partition.files.length,
      bytes: sumBy(partition.files, ({ size }) => size),
      /** For this period. The other counts are of the whole partition. */
      rows: partition.census && (countIn(partition)?.rows ?? 0),
      read: partition.census?.read ?? null,
      filtered: partition.census?.filtered ?? null,
      rejected: partition.census?.rejected ?? null,
    })),
    samples: related.flatMap(({ census }) => census?.samples ?? []).slice(0, 100),
  };
}
