import { DateTime } from "luxon";
import { HengeError } from "./errors";
import { allTime, overlaps, type Span, widen } from "./span";

export const sizes = ["hour", "day", "month"] as const;
export type Size = (typeof sizes)[number];

export const granularities = ["none", "second", "minute", ...sizes] as const;
export type Granularity = (typeof granularities)[number];

export const isCoarser = (a: Granularity, b: Granularity): boolean =>
  granularities.indexOf(a) > granularities.indexOf(b);

/** How an ingestion divides time. A dataset that is not divided by time has one partition, of size `all`. */
export interface Calendar {
  zone: string;
  periodSize: Size;
  partitionSize: Size | "all";
}

const hourMs = 3_600_000;
export const roughly: Record<Size, number> = { hour: hourMs, day: 24 * hourMs, month: 30 * 24 * hourMs };

export const local = (time: number, zone: string): DateTime => DateTime.fromMillis(time, { zone });

export const unevenHours = (zone: string): string =>
  `Clocks in ${zone} move by part of an hour in that range, so it cannot be divided into hours. Use days, or UTC.`;

/** The local hours, days or months that overlap `span`. A day may last 23 or 25 hours. */
function divide(size: Size, zone: string, span: Span): Span[] {
  const spans: Span[] = [];
  // Where clocks go back to midnight, the day begins at the first of the two.
  const floor = (time: DateTime) => {
    const start = time.startOf(size);
    return size === "hour" ? start : (start.getPossibleOffsets()[0] ?? start);
  };
  let at = floor(local(span.start, zone));
  while (at.toMillis() < span.end) {
    const next = floor(at.plus({ [size]: 1 }));
    if (size === "hour" && next.toMillis() - at.toMillis() !== hourMs)
      throw new HengeError("invalid", unevenHours(zone));
    spans.push({ start: at.toMillis(), end: next.toMillis() });
    at = next;
  }
  return spans;
}

export const periodsIn = ({ periodSize, zone }: Calendar, span: Span): Span[] => divide(periodSize, zone, span);

export const periodAt = (calendar: Calendar, time: number): Span =>
  periodsIn(calendar, { start: time, end: time + 1 })[0] as Span;

export function partitionsIn({ partitionSize, zone }: Calendar, span: Span): Span[] {
  if (partitionSize === "all") return [allTime];
  if (partitionSize !== "hour" || zone === "UTC") return divide(partitionSize, zone, span);
  // When clocks go back, two hours have one name and so one folder. They are one partition, or it would load twice.
  const partitions: Span[] = [];
  let lastHour: number | undefined;
  for (const hour of divide("hour", zone, widen(span, hourMs))) {
    const last = partitions.at(-1);
    const name = local(hour.start, zone).hour;
    if (last && name === lastHour) last.end = hour.end;
    else partitions.push(hour);
    lastHour = name;
  }
  return partitions.filter((partition) => overlaps(partition, span));
}

/** Reads a date or time that someone typed. Without an offset it is in `zone`. */
export function parseTime(text: string, zone: string): number {
  const spelled = text.trim().replaceAll("/", "-").replace(" ", "T");
  const time = DateTime.fromISO(spelled, { zone });
  if (/^\d{4}/.test(spelled) && time.isValid && time.toMillis() >= allTime.start) return time.toMillis();
  throw new HengeError("invalid", `"${text}" is not a date. Write it year first, like 2026-03-01 or 2026-03-01T06:00.`);
}

/** A time as people read it, to the precision of `size`, with its zone wherever hours are shown. */
export function label(time: number, zone: string, size: Size | "second" = "hour"): string {
  const at = local(time, zone);
  if (size === "month" || size === "day") return at.toFormat(size === "day" ? "yyyy-MM-dd" : "yyyy-MM");
  const offset = zone === "UTC" ? "UTC" : at.toFormat("ZZ");
  return `${at.toFormat(size === "hour" ? "yyyy-MM-dd HH:mm" : "yyyy-MM-dd HH:mm:ss")} ${offset}`;
}
