import type { Period } from "../../model/period";
import { isRetained } from "../../model/retention";
import { visibleIn } from "../../model/segment";
import { allTime, iso, type Span } from "../../model/span";
import { matchesLedger, withOtherSegments, withRetention } from "../../plan/inspect";
import { servedRows } from "./broker";
import type { Pass } from "./pass";

/** Compares periods that have no open run with what Druid holds, and records any that expired or changed. */
export async function inspect(pass: Pass, periods: Period[]) {
  const { ledger, druid } = pass;
  const { datasource } = ledger.revision.settings;
  const rules = await druid.rules(datasource);
  const visible = visibleIn(await druid.usedSegments(datasource, periods), periods);
  const segmentsOf = ({ start }: Period) => visible.get(start) ?? [];

  const aged = periods.map((period) =>
    withRetention(period, isRetained(rules, period, pass.now()), segmentsOf(period)),
  );
  const differing = aged.filter((period) => !period.expired && !matchesLedger(period, segmentsOf(period)));
  const rows = await servedRows(pass, differing, visible);
  const seen = aged.map((period) => {
    const found = rows.get(period.start);
    return found === undefined ? period : withOtherSegments(period, segmentsOf(period), found, ledger.revision);
  });

  const changed = seen.filter((period, index) => period !== periods[index]);
  const held = seen.filter((period, index) => period.hold !== periods[index]?.hold).map(({ start }) => iso(start));
  const audit =
    held.length > 0
      ? { actor: "henge", action: "hold", subject: `Ingestion ${ledger.name}`, detail: { periods: held } }
      : undefined;
  if (changed.length > 0) await ledger.write({ periods: changed, audit });
  return {
    visible,
    changed,
    /** Their segments are not the ledger's, and cannot be judged until the Broker serves them. */
    undecided: seen.filter(
      (period) => !period.expired && !rows.has(period.start) && !matchesLedger(period, segmentsOf(period)),
    ),
  };
}

/** Returns the periods that could not be judged yet. */
export async function inspectAll(pass: Pass, span: Span = allTime): Promise<Period[]> {
  const undecided: Period[] = [];
  let from = span.start;
  while (from < span.end) {
    const page = await pass.ledger.periodsIn({ start: from, end: span.end }, 2000);
    const idle = page.filter(({ state }) => state !== "running");
    if (idle.length > 0) undecided.push(...(await inspect(pass, idle)).undecided);
    from = page.at(-1)?.end ?? span.end;
  }
  return undecided;
}
