import { groupBy, sumBy } from "es-toolkit";
import { emptyCensus, type Partition } from "../../model/partition";
import { retryAfter } from "../../model/retry";
import { moved, type Run } from "../../model/run";
import { idsOf } from "../../model/segment";
import { inPeriods, withCensus } from "../../plan/tally";
import { scratchDatasource, scratchSpanOf, watchedColumns } from "../../spec/census";
import { countedPartition } from "./count-partition";
import { recheck } from "./look";
import { type Pass, stall } from "./pass";

/** Generous beside a Coordinator that runs once a minute. */
const patienceMs = 30 * 60_000;

/** Takes a finished census from the scratch datasource into the ledger. */
export async function readCensus(pass: Pass, run: Run): Promise<undefined> {
  const { ledger, druid } = pass;
  const { settings } = ledger.revision;
  if ((await ledger.settingsOf(run.revision)).shape !== settings.shape)
    return close(pass, run, [], "A newer revision was approved.");
  if (pass.now() > run.since + patienceMs) {
    const error = `Druid did not serve the count. Check that its rules load the datasource ${scratchDatasource}.`;
    return censusFailed(pass, run, error);
  }
  const report = await druid.taskReport(run.id);
  if (!report) return;
  const output = await druid.censusRows(scratchDatasource, scratchSpanOf(run.id), watchedColumns(settings).length);
  // Until all of it is loaded, the Broker answers from part of it or none.
  if (sumBy(output, ({ lines }) => lines) !== report.stored) return;

  const rows = inPeriods(output, settings);
  const { same, changed, stalled } = await recheck(pass, run);
  if (stalled) return stall(pass, run, stalled);
  const owners = new Map(same.flatMap(({ start, files }) => files.map(({ path }) => [path, start] as const)));
  const ownerOf = ({ file }: { file: string }) => owners.get(file) ?? "none";
  const [rowsOf, unparsedOf] = [groupBy(rows, ownerOf), groupBy(report.unparsed, ownerOf)];

  if (report.unparsed.length < report.unparseable && run.reads.length > 1) {
    // The report cannot say whose the other bad lines were. Those known to have some are counted alone.
    const error = "Too many lines could not be parsed to tell which partition each was in.";
    const suspects = same.filter(({ start }) => unparsedOf[start] || report.unparsed.length === 0);
    const alone = suspects.map((each) => ({ ...each, retry: { attempts: 0, at: 0, error, shareLimit: 1 } }));
    return close(pass, run, alone, error);
  }
  if (settings.source.kind === "folders" && changed.length === 0 && rowsOf.none?.[0]) {
    return censusFailed(pass, run, `Druid read ${rowsOf.none[0].file}, which Henge does not know by that name.`);
  }

  const counted: Partition[] = [];
  for (const partition of same) {
    const own = { rows: rowsOf[partition.start] ?? [], unparsed: unparsedOf[partition.start] ?? [] };
    counted.push(await countedPartition(pass, run, report, partition, own));
  }
  return close(pass, run, counted, null);
}

/** Exceptions that the same bytes will raise again. */
const faultOfData = /(ZipException|EOFException|CompressorException|CorruptedInputException|XZFormatException)[^\n]*/;

export async function censusFailed(pass: Pass, run: Run, error: string): Promise<undefined> {
  const { same } = await recheck(pass, run);
  const fault = run.reads.length === 1 && faultOfData.exec((await pass.druid.taskReport(run.id))?.error ?? error)?.[0];
  const { shape } = await pass.ledger.settingsOf(run.revision);
  const partitions = same.map((partition) =>
    fault
      ? withCensus(partition, {
          ...emptyCensus(partition.fingerprint ?? "", shape, run.id),
          unreadable: `a file is damaged (${fault.slice(0, 300)}).`,
        })
      : { ...partition, retry: retryAfter(partition.retry, error, run.reads.length, pass.now()) },
  );
  return close(pass, run, partitions, error);
}

async function close(
  { ledger, druid, now }: Pass,
  run: Run,
  partitions: Partition[],
  error: string | null,
): Promise<undefined> {
  const failure = error === null ? null : { cause: "task" as const, error };
  await ledger.write({ partitions, runs: [moved({ ...run, failure }, failure ? "failed" : "succeeded", now())] });
  // After the write, so that a crash in between leaves litter for the daily sweep, and not a count that cannot be read.
  await druid.mark(
    scratchDatasource,
    idsOf(await druid.usedSegments(scratchDatasource, [scratchSpanOf(run.id)])),
    "Unused",
  );
}
