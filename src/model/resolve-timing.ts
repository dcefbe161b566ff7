import {
  type Calendar,
  type Granularity,
  isCoarser,
  label,
  local,
  parseTime,
  periodAt,
  roughly,
  type Size,
  unevenHours,
} from "./calendar";
import { invalid, messageOf } from "./errors";
import type { IngestionManifest } from "./ingestion";
import type { Settings } from "./settings";

/** How a dataset divides time. */
export interface Timing {
  zone: string;
  /** `period` for a Druid datasource, which can be cut to any size. */
  partitionSize: Size | "all" | "period";
  lateness: number;
  /** The finest time that it keeps, and the period that suits it. */
  finest: Granularity;
  usualPeriod: Size;
}

/** Of periods or of partitions: eleven years of hours. */
export const mostSpans = 100_000;

export function spanCountProblem({ periodSize, partitionSize }: Calendar, length: number): string | undefined {
  const finest = partitionSize !== "all" && isCoarser(periodSize, partitionSize) ? partitionSize : periodSize;
  const spans = Math.ceil(length / roughly[finest]);
  if (spans <= mostSpans) return undefined;
  return `That range is ${spans.toLocaleString("en-US")} ${finest}s long, and the limit is ${mostSpans.toLocaleString("en-US")}. Check the dates.`;
}

export function resolveTiming(
  manifest: IngestionManifest,
  timing: Timing,
  now: number,
): Pick<Settings, keyof Calendar | "start" | "end" | "lateness" | "queryGranularity"> {
  const { zone, lateness, finest, usualPeriod } = timing;
  const queryGranularity = manifest.queryGranularity ?? (isCoarser(finest, "minute") ? finest : "minute");
  if (isCoarser(finest, queryGranularity)) {
    throw invalid(["queryGranularity"], `The dataset keeps time only to the ${finest}. Choose that or coarser.`);
  }
  const periodSize =
    manifest.segmentGranularity ??
    (isCoarser(queryGranularity, usualPeriod) ? (queryGranularity as Size) : usualPeriod);
  if (isCoarser(queryGranularity, periodSize)) {
    throw invalid(
      ["segmentGranularity"],
      `A period must be at least as long as the ${queryGranularity} that time is kept to.`,
    );
  }
  const calendar = {
    zone,
    periodSize,
    partitionSize: timing.partitionSize === "period" ? periodSize : timing.partitionSize,
  };

  const boundary = (key: "start" | "end", typed: string) => {
    let time: number;
    try {
      time = parseTime(typed, zone);
    } catch (error) {
      throw invalid([key], messageOf(error));
    }
    const period = periodAt(calendar, time);
    if (period.start === time) return time;
    const choices = [period.start, period.end].map((each) => local(each, zone).toFormat("yyyy-MM-dd'T'HH:mm"));
    throw invalid(
      [key],
      `Each period is a whole ${periodSize} in ${zone}, and ${typed} is inside one. Use ${choices.join(" or ")}.`,
    );
  };
  const start = boundary("start", manifest.start);
  const end = manifest.end === undefined ? null : boundary("end", manifest.end);
  if (end !== null && end <= start) {
    throw invalid(["end"], `The end is exclusive, and must come after the start, ${label(start, zone, periodSize)}.`);
  }
  const tooLong = spanCountProblem(calendar, Math.min(end ?? now, now) - start + 2 * lateness);
  if (tooLong) throw invalid(["start"], tooLong);
  if (periodSize === "hour" || calendar.partitionSize === "hour") {
    const minutesPast = (time: number) => (local(time, zone).offset + 24 * 60) % 60;
    for (
      let time = start;
      time < (end === null ? now + 12 * roughly.month : Math.min(end, now) + roughly.month);
      time += roughly.month
    ) {
      if (minutesPast(time) !== minutesPast(start)) throw invalid(["dataset"], unevenHours(zone));
    }
  }
  return { ...calendar, start, end, lateness, queryGranularity };
}
