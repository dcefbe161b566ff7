import { isEqual } from "es-toolkit";
import type { Period } from "../model/period";
import { idsOf, type Segment } from "../model/segment";
import type { Revision } from "../model/settings";
import { stirred } from "./changes";

export const matchesLedger = ({ entry }: Period, visible: Segment[]): boolean =>
  isEqual(idsOf(visible), entry?.segments ?? []);

/** A period that Druid's rules do or do not keep. Once its segments are dropped, the ledger has nothing to say of it. */
export function withRetention(period: Period, retained: boolean, visible: Segment[]): Period {
  const isGone = !retained && visible.length === 0 && period.entry !== null;
  if (period.expired !== retained && !isGone) return period;
  return stirred({ ...period, expired: !retained, entry: isGone ? null : period.entry });
}

/** A period whose segments are not the ledger's, and which Druid says has `rows`. */
export function withOtherSegments(period: Period, visible: Segment[], rows: number, revision: Revision): Period {
  const entry = period.entry ?? { revision: revision.number, shape: "", run: null, rows: 0, inputs: [], segments: [] };
  const segments = idsOf(visible);
  const isCompaction =
    rows === entry.rows &&
    visible.every(({ id, compacted, tombstone }) => compacted || tombstone || entry.segments.includes(id));
  if (isCompaction) return period.entry ? { ...period, entry: { ...entry, segments } } : period;

  const expected = period.hold?.by === "outside" ? period.hold.expected : entry.rows;
  return stirred({
    ...period,
    entry: { ...entry, run: null, rows, segments },
    hold: period.hold?.by === "failed-rollback" ? period.hold : { by: "outside", expected, found: rows },
    // Whoever ordered a backfill had not seen this change.
    order: null,
    generation: period.generation + 1,
  });
}
