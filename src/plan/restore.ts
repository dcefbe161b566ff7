import { isEqual, uniqBy } from "es-toolkit";
import type { Run } from "../model/run";
import { idsOf, type Segment, visibleIn } from "../model/segment";
import { byPeriod, contains, iso } from "../model/span";

export type Restoration =
  | { refused: string }
  | {
      /** To be marked unused, and then used. Both are empty once Druid's metadata is as it was. */
      drop: Segment[];
      revive: Segment[];
      visible: Map<number, Segment[]>;
    };

/** How to take a run's periods from the segments `used` now back to those they had before it. */
export function restoration({ periods, published }: Run, used: Segment[]): Restoration {
  const old = uniqBy(
    periods.flatMap(({ before }) => before.segments),
    ({ id }) => id,
  );
  const [oldIds, usedIds] = [new Set(idsOf(old)), new Set(idsOf(used))];
  const overlapping = byPeriod(used, periods);
  // Not only the run's own segments: compaction may have copied its rows into others.
  const drop = periods.flatMap((period) =>
    (overlapping.get(period.start) ?? []).filter((segment) => contains(period, segment) && !oldIds.has(segment.id)),
  );
  const revive = old.filter(({ id }) => !usedIds.has(id));
  const dropped = new Set(drop);
  const visible = visibleIn([...used.filter((segment) => !dropped.has(segment)), ...revive], periods);

  for (const { start, before } of periods) {
    const after = visible.get(start) ?? [];
    // A coarser segment serves other periods too, so it must stay. That is right only if it was made of the old rows.
    const isOfOldRows = ({ id, compacted, version }: Segment) =>
      oldIds.has(id) || (compacted && published !== null && version < published);
    if (!isEqual(idsOf(after), idsOf(before.segments)) && !after.every(isOfOldRows)) {
      return { refused: `the period at ${iso(start)} has since been merged into a coarser segment.` };
    }
  }
  const needed = new Set([...visible.values()].flat());
  return { drop, revive: revive.filter((segment) => needed.has(segment)), visible };
}
