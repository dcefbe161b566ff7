import { type Calendar, label } from "../../model/calendar";
import { messageOf } from "../../model/errors";
import type { Listing } from "../../model/partition";
import type { Period } from "../../model/period";
import { segmentsOf } from "../../model/run";
import { type Segment, visibleIn } from "../../model/segment";
import { byPeriod, type Span } from "../../model/span";
import type { Source } from "../source";

/** What a datasource's changes are read from. */
export type Changes =
  /** One that Henge loads: its ledger, which compaction does not touch. */
  | { periods(spans: Span[]): Promise<Period[]>; isComplete(span: Span): boolean }
  /** Any other: its segments. */
  | { segments(spans: Span[]): Promise<Segment[]> };

/** A guess, used only to decide how many periods share a run. */
const bytesPerRow = 16;

/** Partitions as stretches of a Druid datasource. A census knows each by its start, so that is every file's path. */
export function druidSource(datasource: string, calendar: Calendar, changesNow: () => Promise<Changes>): Source {
  const named = (span: Span) => `${datasource} for ${label(span.start, calendar.zone, calendar.periodSize)}`;

  async function listings(partitions: Span[], changes: Changes): Promise<Listing[]> {
    if ("segments" in changes) {
      const visible = visibleIn(await changes.segments(partitions), partitions);
      return partitions.map((span) => {
        const files = visible
          .get(span.start)
          ?.map(({ id, size, tombstone }) => ({ path: String(span.start), size: tombstone ? 0 : size, stamp: id }));
        return files?.length
          ? { folder: named(span), found: "files", files, markers: [], lacking: null }
          : { folder: named(span), found: "nothing" };
      });
    }
    const upstream = byPeriod(await changes.periods(partitions), partitions);
    return partitions.map((span) => {
      const periods = upstream.get(span.start)?.filter(({ expired }) => !expired) ?? [];
      if (periods.length === 0) return { folder: named(span), found: "nothing" };
      const unsettled = periods.find(({ state, entry, hold }) => state === "running" || !(entry || hold));
      const lacking = unsettled
        ? `${datasource} has not loaded ${label(unsettled.start, calendar.zone)} yet`
        : changes.isComplete(span)
          ? null
          : `${named(span)} is not over yet`;
      const files = periods.map(({ start, entry, generation }) => ({
        path: String(span.start),
        size: (entry?.rows ?? 0) * bytesPerRow,
        stamp: `${start} ${generation}`,
      }));
      return { folder: named(span), found: "files", files, markers: [], lacking };
    });
  }

  return {
    inputSource: (_files, span) => segmentsOf(datasource, span),
    list: async (partitions) =>
      listings(partitions, await changesNow()).catch((error: unknown) =>
        partitions.map((span): Listing => ({ folder: named(span), found: "error", error: messageOf(error) })),
      ),
  };
}
