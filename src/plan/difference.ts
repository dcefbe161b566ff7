import type { Difference, Period } from "../model/period";
import { lostInput } from "./assess";
import type { Surroundings } from "./surroundings";

/** Accounts for every row that is counted for a period but not in it, or in it but no longer counted. */
export function differenceOf({ entry, expired, hold }: Period, around: Surroundings): Difference {
  const isClosed = expired || (entry !== null && lostInput(entry, around) !== undefined);
  const held = new Map(entry?.inputs.map((input) => [input.partition, input.rows]));
  const difference = { pending: 0, unplaced: 0, kept: 0 };
  const note = (surplus: number, isLost: boolean) => {
    if (surplus < 0) difference.kept -= surplus;
    else difference[isLost ? "unplaced" : "pending"] += surplus;
  };
  let loaded = 0;
  for (const partition of around.related) {
    const rows = held.get(partition.start) ?? 0;
    loaded += rows;
    note((around.countIn(partition)?.rows ?? 0) - rows, isClosed || partition.state === "deleted");
  }
  // Rows removed or added by hand.
  if (entry) note(loaded - entry.rows, isClosed || hold !== null);
  return difference;
}
