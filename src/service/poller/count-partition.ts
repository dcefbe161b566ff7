import type { Partition } from "../../model/partition";
import type { CensusRow, TaskReport, UnparsedLine } from "../../model/report";
import { retryAfter } from "../../model/retry";
import type { Run } from "../../model/run";
import { mostSamples, tally, withCensus, withUnsavedLines } from "../../plan/tally";
import { scratchDatasource, scratchSpanOf } from "../../spec/census";
import { readRejection, verdicts } from "../../spec/verdict";
import { findDrift } from "./drift";
import type { Pass } from "./pass";

/** A partition with its share of a census: its counts, its bad rows, and any column that it lacks. */
export async function countedPartition(
  pass: Pass,
  run: Run,
  report: TaskReport,
  partition: Partition,
  { rows, unparsed }: { rows: CensusRow[]; unparsed: UnparsedLine[] },
): Promise<Partition> {
  const drift = await findDrift(pass, partition, rows, report);
  if ("skipped" in drift) {
    const error = `Druid did not find ${drift.skipped}. Check that every Druid worker sees it at that path.`;
    return { ...partition, retry: retryAfter(partition.retry, error, run.reads.length, pass.now()) };
  }
  const census = tally(partition, rows, unparsed, pass.ledger.revision.settings.shape, run.id);
  const files = [...new Set(rows.filter(({ verdict }) => verdict === verdicts.rejected).map(({ file }) => file))];
  const rejected =
    files.length > 0
      ? await pass.druid.censusSamples(scratchDatasource, scratchSpanOf(run.id), files, verdicts.rejected, mostSamples)
      : [];
  const samples = [
    ...census.samples,
    ...rejected.map(({ file, verdict, lines }) => ({ file, ...readRejection(verdict), times: lines })),
    ...drift.samples,
  ];
  return withCensus(
    partition,
    withUnsavedLines({ ...census, ...drift, samples: samples.slice(0, mostSamples) }, report),
  );
}
