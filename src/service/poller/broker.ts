import { isServed, type Segment } from "../../model/segment";
import { byPeriod, type Span } from "../../model/span";
import type { Pass } from "./pass";

/** The starts of the periods that the Broker answers from exactly these segments. */
export async function servedPeriods(
  { ledger, druid }: Pass,
  periods: Span[],
  segments: Map<number, Segment[]>,
): Promise<Set<number>> {
  const served = byPeriod(await druid.servedSegments(ledger.revision.settings.datasource, periods), periods);
  return new Set(
    periods.map(({ start }) => start).filter((start) => isServed(segments.get(start) ?? [], served.get(start) ?? [])),
  );
}

/** The rows that the Broker returns from these segments, for each period in which it serves them. */
export async function servedRows(
  pass: Pass,
  periods: Span[],
  segments: Map<number, Segment[]>,
): Promise<Map<number, number>> {
  const { datasource, zone } = pass.ledger.revision.settings;
  if (periods.length === 0) return new Map();
  const before = await servedPeriods(pass, periods, segments);
  if (before.size === 0) return new Map();
  const rows = await pass.druid.rowsByPeriod(datasource, periods, zone);
  // A Historical that drops out in between would make a right load look wrong.
  const after = await servedPeriods(pass, periods, segments);
  return new Map([...before].filter((start) => after.has(start)).map((start) => [start, rows.get(start) ?? 0]));
}
