import { groupBy, memoize, sumBy, uniq } from "es-toolkit";
import { periodAt } from "../model/calendar";
import { type Census, emptyCensus, type Partition, type PeriodCount, type RejectedRow } from "../model/partition";
import type { CensusRow, TaskReport, UnparsedLine } from "../model/report";
import type { Settings } from "../model/settings";
import { allTime } from "../model/span";
import { verdicts } from "../spec/verdict";

export const mostSamples = 20;

/**
 * Names each row's period as Henge does: Druid gives a day with two midnights two starts. Rows read from segments
 * have no file, and their period stands for one.
 */
export function inPeriods(rows: CensusRow[], settings: Settings): CensusRow[] {
  const startOf = memoize((time: number) =>
    time < allTime.start || time >= allTime.end ? time : periodAt(settings, time).start,
  );
  return rows.map((row) => {
    const period = settings.periodSize === "hour" ? row.period : startOf(row.period);
    return { ...row, period, file: settings.source.kind === "druid" ? String(period) : row.file };
  });
}

/** One partition's census, from its share of a task's output. */
export function tally(
  partition: Partition,
  rows: CensusRow[],
  unparsed: UnparsedLine[],
  shape: string,
  run: string,
): Census {
  const positions = groupBy([...partition.files.keys()], (index) => partition.files[index]?.path ?? "");
  const rowsWith = (verdict: string) => sumBy(rows, (row) => (row.verdict === verdict ? row.rows : 0));
  const placed = rows.filter(
    ({ period, verdict }) => verdict !== verdicts.blank && period >= allTime.start && period < allTime.end,
  );
  const counts = Object.values(groupBy(placed, (row) => row.period)).map((group): PeriodCount => {
    const loaded = group.filter((row) => row.verdict === verdicts.loaded);
    return {
      period: group[0]?.period ?? 0,
      rows: sumBy(loaded, (row) => row.rows),
      files: uniq(loaded.map((row) => row.file)).flatMap((path) => positions[path] ?? []),
    };
  });
  const broken = unparsed.filter(({ text }) => text.trim() !== "").sort((a, b) => a.line - b.line);
  return {
    ...emptyCensus(partition.fingerprint ?? "", shape, run),
    counts: counts.sort((a, b) => a.period - b.period),
    read: sumBy(rows, (row) => row.rows) - rowsWith(verdicts.blank) + broken.length,
    filtered: rowsWith(verdicts.filtered),
    rejected: rowsWith(verdicts.rejected) + broken.length,
    unparseable: unparsed.length,
    clean: rowsWith(verdicts.rejected) + rowsWith(verdicts.blank) === 0,
    samples: broken.slice(0, mostSamples).map(
      ({ file, line, text }): RejectedRow => ({
        file,
        text: text.slice(0, 500),
        why: `line ${line} cannot be parsed`,
        times: 1,
      }),
    ),
  };
}

export const withCensus = (partition: Partition, census: Census): Partition => ({
  ...partition,
  census,
  feeds: uniq([...partition.feeds, ...census.counts.map((each) => each.period)]),
  retry: null,
});

/** Adds the unparseable lines that a report counted and did not keep. Any of them may have been blank. */
export function withUnsavedLines(census: Census, report: TaskReport): Census {
  if (report.unlocated[0]) return { ...census, unreadable: census.unreadable ?? `${report.unlocated[0]}.` };
  const unsaved = report.unparseable - report.unparsed.length;
  if (unsaved === 0) return census;
  const unparseable = census.unparseable + unsaved;
  if (census.samples.length > 0)
    return { ...census, unparseable, read: census.read + unsaved, rejected: census.rejected + unsaved };
  const unreadable = `it has more than ${census.unparseable.toLocaleString("en-US")} blank lines, which Druid cannot tell from damaged ones.`;
  return { ...census, unparseable, unreadable };
}
