import { periodAt, periodsIn } from "../../model/calendar";
import { unseenPartition } from "../../model/partition";
import { newPeriod, type Period } from "../../model/period";
import { allTime, contains, type Span, startsOf } from "../../model/span";
import { partitionsNear } from "../../plan/surroundings";
import type { Pass } from "./pass";

/** Keeps a period in the ledger for all of the approved range up to now, and a partition for all that is near it. */
export async function openPeriods(pass: Pass): Promise<void> {
  const { ledger } = pass;
  const { number, settings } = ledger.revision;
  const until = Math.max(settings.start, Math.min(settings.end ?? Infinity, periodAt(settings, pass.now()).end));
  const from = ledger.opened?.revision === number ? ledger.opened.until : null;
  if (from !== null && from >= until) return;

  const added = await newSpans(pass, { start: from ?? settings.start, end: until });
  const opened = { revision: number, until };
  if (from !== null) return ledger.write({ ...added, opened });

  // A new revision. What it no longer covers goes, unless Druid has rows for it or someone asked for it.
  const range = { start: settings.start, end: until };
  const periods = await ledger.periodsIn(allTime);
  const stays = (period: Period) =>
    contains(range, period) || period.entry || period.hold || period.order || period.state === "running";
  const kept = [...periods.filter(stays), ...added.periods];
  const near = partitionsNear(kept, settings);
  const present = await ledger.partitionsAt(startsOf(near), startsOf(kept));
  const needed = new Set(startsOf(present));
  // A reindex was checked against the revision that it was ordered under.
  const cancelled = kept.filter(({ order }) => order?.kind === "reindex").map((period) => ({ ...period, order: null }));
  await ledger.write({
    opened,
    replanAll: true,
    periods: [...added.periods, ...cancelled],
    partitions: near.filter(({ start }) => !needed.has(start)).map(unseenPartition),
    drop: {
      periods: startsOf(periods.filter((period) => !stays(period))),
      partitions: (await ledger.partitionStarts("all")).filter((start) => !needed.has(start)),
    },
  });
}

/** The periods in `range`, and the partitions near it, that the ledger does not have yet. */
export async function newSpans({ ledger }: Pass, range: Span) {
  const { settings } = ledger.revision;
  const periods = periodsIn(settings, range);
  const partitions = partitionsNear(periods, settings);
  const knownPeriods = new Set(startsOf(await ledger.periodsAt(startsOf(periods))));
  const knownPartitions = new Set(startsOf(await ledger.partitionsAt(startsOf(partitions))));
  return {
    periods: periods.filter(({ start }) => !knownPeriods.has(start)).map(newPeriod),
    partitions: partitions.filter(({ start }) => !knownPartitions.has(start)).map(unseenPartition),
  };
}
