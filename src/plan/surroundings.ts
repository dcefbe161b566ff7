import { uniqBy } from "es-toolkit";
import { type Calendar, partitionsIn, periodsIn } from "../model/calendar";
import type { Partition, PeriodCount } from "../model/partition";
import type { Period, Version } from "../model/period";
import type { Settings } from "../model/settings";
import { byStart, merge, type Span, startsOf, widen, within } from "../model/span";

/** The partitions that bear on one period. */
export interface Surroundings {
  /** Those that cover its time. It waits for all of them. */
  own: Partition[];
  /** Those within `lateness` of it, which may hold rows for it. */
  near: Partition[];
  /** Its own, and any other that has ever held rows for it. */
  related: Partition[];
  /** What a partition's latest census says of the period. */
  countIn(partition: Partition): PeriodCount | undefined;
}

/** Indexes the partitions once, to answer for any number of periods. */
export function surroundingsIn(partitions: Partition[], { lateness }: Settings): (period: Period) => Surroundings {
  const sorted = partitions.toSorted(byStart);
  const feeders = new Map<number, Partition[]>();
  const counts = new Map<Partition, Map<number, PeriodCount>>();
  for (const partition of sorted) {
    counts.set(partition, new Map(partition.census?.counts.map((each) => [each.period, each])));
    for (const period of partition.feeds) {
      if (!feeders.has(period)) feeders.set(period, []);
      feeders.get(period)?.push(partition);
    }
  }
  return (period) => {
    const own = within(sorted, period);
    return {
      own,
      near: within(sorted, widen(period, lateness)),
      related: [...new Set([...own, ...(feeders.get(period.start) ?? [])])].sort(byStart),
      countIn: (partition) => counts.get(partition)?.get(period.start),
    };
  };
}

/** The partitions that a load of the period would have to wait for and account for. */
export function candidatesFor(period: Period, { own, related, countIn }: Surroundings): Partition[] {
  const loadedFrom = new Set(period.entry?.inputs.map((input) => input.partition));
  return related.filter((partition) => {
    const isReady = partition.state === "ready";
    if (loadedFrom.has(partition.start)) return partition.state !== "deleted";
    if (!own.includes(partition)) return isReady && countIn(partition) !== undefined;
    if (period.waived.includes(partition.start)) return isReady;
    return partition.state !== "deleted" || !period.entry;
  });
}

export const versionsOf = (partitions: Partition[]): Version[] =>
  partitions.flatMap(({ start, fingerprint }) => (fingerprint === null ? [] : { partition: start, fingerprint }));

/** Whether any of the partitions is at a version that is not among `known`. */
export function hasNews(partitions: Partition[], known: Version[]): boolean {
  const fingerprints = new Map(known.map(({ partition, fingerprint }) => [partition, fingerprint]));
  return versionsOf(partitions).some(({ partition, fingerprint }) => fingerprints.get(partition) !== fingerprint);
}

/** The starts of the periods that a change to these partitions may matter to. */
export function periodsAffectedBy(partitions: Partition[], calendar: Calendar): number[] | "all" {
  if (partitions.length > 0 && calendar.partitionSize === "all") return "all";
  const own = merge(partitions).flatMap((span) => startsOf(periodsIn(calendar, span)));
  return [...new Set([...own, ...partitions.flatMap(({ feeds }) => feeds)])];
}

/** The partitions within `lateness` of these periods, their own included. */
export const partitionsNear = (periods: readonly Span[], settings: Settings): Span[] =>
  uniqBy(
    merge(periods.map((period) => widen(period, settings.lateness))).flatMap((span) => partitionsIn(settings, span)),
    ({ start }) => start,
  );
