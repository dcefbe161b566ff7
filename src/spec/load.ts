import { local } from "../model/calendar";
import type { InputSource, Task } from "../model/run";
import type { Settings } from "../model/settings";
import { intervalOf, merge, type Span } from "../model/span";
import { literal, transform } from "./expression";
import { passesFilter } from "./filter";
import { type Recipe, readingOf, taskOf } from "./input";
import { metricsOf } from "./metrics";
import { boundedTimeOfRow, granularityOf } from "./time";
import { asType, raw, readsJson } from "./values";
import { verdictOfRow, verdicts } from "./verdict";

export interface Load {
  inputSource: InputSource;
  periods: Span[];
  /** The census found no row to reject or skip, so the load is spared the checks. */
  clean: boolean;
  /** The lines that the census could not parse. One more fails the task before it publishes. */
  unparseable: number;
}

/** Where clocks skip midnight, Druid starts every later day at one o'clock too. There each segment is spelled out. */
function segmentsFor({ periodSize, zone }: Settings, periods: Span[]) {
  const startsLate = periodSize !== "hour" && periods.some(({ start }) => local(start, zone).hour !== 0);
  return startsLate
    ? { type: "arbitrary", intervals: periods.map(intervalOf) }
    : { segmentGranularity: granularityOf(periodSize, zone), intervals: merge(periods).map(intervalOf) };
}

export function loadRecipe(settings: Settings, { inputSource, periods, clean }: Omit<Load, "unparseable">): Recipe {
  const { dimensions, zone } = settings;
  // JSON's text is read directly, because an expression would turn true into 1.
  const direct = dimensions.filter(({ type }) => readsJson(settings) && type === "string");
  const computed = dimensions.filter((dimension) => !direct.includes(dimension));
  const renamed = direct.filter(({ name, column }) => name !== column);
  const { timestampSpec, io } = readingOf(settings, inputSource, renamed);
  const metrics = metricsOf(settings);
  const wanted = clean
    ? settings.filter.length > 0 && passesFilter(settings)
    : `${verdictOfRow(settings, { explained: false })} == ${literal(verdicts.loaded)}`;

  return {
    io,
    dataSchema: {
      dataSource: settings.datasource,
      timestampSpec,
      dimensionsSpec: {
        // Druid takes an empty list to mean every column it finds. Naming the time prevents that.
        dimensions:
          dimensions.length > 0
            ? dimensions.map(({ name, type }) => ({ name, type }))
            : [{ name: "__time", type: "long" }],
      },
      metricsSpec: metrics.aggregators,
      granularitySpec: {
        ...segmentsFor(settings, periods),
        queryGranularity: granularityOf(settings.queryGranularity, zone),
        rollup: settings.rollup,
      },
      transformSpec: {
        transforms: [
          transform("__time", boundedTimeOfRow(settings)),
          ...computed.map(({ name, column, type }) => transform(name, asType(raw(settings, column), type))),
          ...metrics.transforms,
          // As a transform it sees the source's columns. A filter would see dimensions of the same name.
          ...(wanted ? [transform("__wanted", wanted)] : []),
        ],
        filter: wanted ? { type: "expression", expression: "__wanted" } : undefined,
      },
    },
  };
}

/** Replaces the periods for which it reads rows. Without `dropExisting`, bad input cannot erase one. */
export const loadTask = (id: string, settings: Settings, load: Load): Task =>
  taskOf(id, loadRecipe(settings, load), { maxParseExceptions: load.unparseable });

/** Leaves the periods with no rows. Only a confirmed backfill comes here. */
export function emptyingTask(id: string, settings: Settings, periods: Span[]): Task {
  const { dataSchema } = loadRecipe(
    { ...settings, filter: [] },
    { inputSource: { type: "inline" }, periods, clean: true },
  );
  const nothing = {
    inputSource: { type: "inline", data: "header" },
    inputFormat: { type: "csv", findColumnsFromHeader: true },
  };
  return taskOf(id, { dataSchema, io: { ...nothing, dropExisting: true } }, {});
}
