import { DateTime } from "luxon";
import type { Size } from "../../src/model/calendar";

export const number = (value: number | null | undefined): string => value?.toLocaleString("en-US") ?? "";

export const counted = (value: number, one: string): string => `${number(value)} ${one}${value === 1 ? "" : "s"}`;

export interface Calendar {
  zone: string;
  periodSize: Size;
}

const patterns = { hour: "yyyy-MM-dd HH:mm", day: "yyyy-MM-dd", month: "yyyy-MM" };

/** A period by its start, in its ingestion's zone. */
export const periodName = (start: string, { zone, periodSize }: Calendar): string =>
  DateTime.fromISO(start, { zone }).toFormat(patterns[periodSize]);

/** When something happened, in the reader's own zone. */
export const moment = (time: string): string => DateTime.fromISO(time).toFormat("yyyy-MM-dd HH:mm:ss ZZZZ");

export const seconds = (from: string, to: string): string =>
  `${((Date.parse(to) - Date.parse(from)) / 1000).toFixed(1)} s`;
