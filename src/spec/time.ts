import type { Granularity } from "../model/calendar";
import type { Folders } from "../model/dataset";
import { foldersOf, patternOf, units, unitsIn } from "../model/path-template";
import type { Settings } from "../model/settings";
import { allTime } from "../model/span";
import { literal } from "./expression";
import { asType, raw } from "./values";

const isoPeriods = { second: "PT1S", minute: "PT1M", hour: "PT1H", day: "P1D", month: "P1M" };

/** Always with the zone: Druid's plain DAY and HOUR are UTC's. */
export const granularityOf = (granularity: Granularity, timeZone: string) =>
  granularity === "none" ? { type: "none" } : { type: "period", period: isoPeriods[granularity], timeZone };

/** A row's time in epoch milliseconds, or null if it has none that can be read. */
function timeOfRow(settings: Settings): string {
  const { source, zone } = settings;
  if (source.kind === "druid") return "__time";
  if ("from" in source.time) return timeOfPath(source);
  const value = raw(settings, source.time.column);
  switch (source.time.format) {
    case "seconds":
      return whenNumber(value, `cast(round(${asType(value, "double")} * 1000), 'LONG')`);
    case "millis":
      return whenNumber(value, asType(value, "long"));
    case "micros":
      return whenNumber(value, `${asType(value, "long")} / 1000`);
    case "nanos":
      return whenNumber(value, `${asType(value, "long")} / 1000000`);
    case "iso":
      return `timestamp_parse(${asType(value, "string")}, null, ${literal(zone)})`;
    default:
      return `timestamp_parse(${asType(value, "string")}, ${literal(source.time.format)}, ${literal(zone)})`;
  }
}

/** NaN would otherwise become 1970. */
const whenNumber = (value: string, time: string) => `if(abs(${asType(value, "double")}) < 9.2e18, ${time}, null)`;

function timeOfPath({ path, zone }: Folders): string {
  const written = unitsIn(path);
  const present = units.filter((unit) => written.includes(unit));
  const pattern = `^.*/${patternOf(foldersOf(path).join("/"))}/.*$`;
  const fields = present.map((unit) => `$${written.indexOf(unit) + 1}`).join(" ");
  const format = ["yyyy", "M", "d", "H"].slice(0, present.length).join(" ");
  const text = `regexp_replace(__file_path, ${literal(pattern)}, ${literal(fields)})`;
  return `timestamp_parse(${text}, ${literal(format)}, ${literal(zone)})`;
}

const margin = 400 * 86_400_000;

/** Stands for a time that cannot be read. No period holds it. */
const noTime = allTime.start - margin;

/** As `timeOfRow`, but never null or so far out that Druid would fail on it. */
export const boundedTimeOfRow = (settings: Settings): string =>
  `least(greatest(nvl(${timeOfRow(settings)}, ${noTime}), ${noTime}), ${allTime.end + margin})`;

/** Tests both ends at once, since parsing the time is the costliest thing done to a row. */
export const hasNoTime = (settings: Settings): string =>
  `abs(2 * ${boundedTimeOfRow(settings)} - ${allTime.start + allTime.end - 1}) >= ${allTime.end - allTime.start}`;

export const periodOfRow = (settings: Settings): string =>
  `timestamp_floor(${boundedTimeOfRow(settings)}, '${isoPeriods[settings.periodSize]}', null, ${literal(settings.zone)})`;
