import { digest } from "../model/digest";
import type { InputSource, Task } from "../model/run";
import { chosenColumns, type Settings } from "../model/settings";
import { intervalOf, type Span } from "../model/span";
import { literal, transform } from "./expression";
import { type Recipe, readingOf, taskOf } from "./input";
import { weightOfRow } from "./metrics";
import { periodOfRow } from "./time";
import { raw } from "./values";
import { verdictOfRow } from "./verdict";

/** Censuses are written here, read once and dropped. */
export const scratchDatasource = "henge_census";

/** In the future, which retention rules keep, and wide enough that two runs never draw the same second. */
export const scratchTime: Span = { start: Date.UTC(3000, 0), end: Date.UTC(9000, 0) };

/** Each census has its own second of the scratch datasource, so none waits for another's lock. */
export function scratchSpanOf(run: string): Span {
  const seconds = (scratchTime.end - scratchTime.start) / 1000;
  const start = scratchTime.start + (Number.parseInt(digest(run).slice(0, 12), 16) % seconds) * 1000;
  return { start, end: start + 1000 };
}

/** How many unparseable lines a task's report keeps. They are the only way to tell which file each was in. */
export const savedLines = 1000;

/** The columns whose values a census counts, as `present_0`, `present_1` and so on. */
export const watchedColumns = (settings: Settings): string[] =>
  settings.source.kind === "folders" ? chosenColumns(settings) : [];

/** Counts rows by file, period and verdict. Rejected rows keep their text, to be shown as samples. */
export function censusRecipe(settings: Settings, inputSource: InputSource, scratch: Span): Recipe {
  const { timestampSpec, io } = readingOf(settings, inputSource);
  const present = watchedColumns(settings).map(
    (column, index) => [`present_${index}`, `notnull(${raw(settings, column)})`] as const,
  );
  const sums = [["rows", weightOfRow(settings)] as const, ...present];
  const file = settings.source.kind === "druid" ? literal("segments") : "__file_path";
  return {
    io,
    dataSchema: {
      dataSource: scratchDatasource,
      timestampSpec,
      dimensionsSpec: { dimensions: ["file", { name: "period", type: "long" }, "verdict"] },
      metricsSpec: [
        { type: "count", name: "lines" },
        ...sums.map(([name]) => ({ type: "longSum", name, fieldName: `__${name}` })),
      ],
      granularitySpec: {
        segmentGranularity: "second",
        queryGranularity: "none",
        rollup: true,
        intervals: [intervalOf(scratch)],
      },
      transformSpec: {
        transforms: [
          transform("__time", String(scratch.start)),
          transform("file", file),
          transform("period", periodOfRow(settings)),
          transform("verdict", verdictOfRow(settings, { explained: true })),
          ...sums.map(([name, expression]) => transform(`__${name}`, expression)),
        ],
      },
    },
  };
}

export const censusTask = (id: string, settings: Settings, inputSource: InputSource): Task =>
  taskOf(id, censusRecipe(settings, inputSource, scratchSpanOf(id)), { maxSavedParseExceptions: savedLines });

/** Deletes the scratch segments that were dropped before `droppedBefore`. They may hold rejected rows. */
export const scratchKillTask = (id: string, droppedBefore: string): Task => ({
  type: "kill",
  id,
  dataSource: scratchDatasource,
  interval: intervalOf(scratchTime),
  maxUsedStatusLastUpdatedTime: droppedBefore,
});
