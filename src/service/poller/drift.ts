import pLimit from "p-limit";
import { headerName } from "../../model/column";
import { HengeError } from "../../model/errors";
import type { Partition } from "../../model/partition";
import type { CensusRow, TaskReport } from "../../model/report";
import { driftIn, type Glimpse, type Suspect, suspectsIn, wasSkipped } from "../../plan/drift";
import { watchedColumns } from "../../spec/census";
import type { Recipe } from "../../spec/input";
import { linesRecipe, rowsRecipe } from "../../spec/sample";
import type { Pass } from "./pass";

/** Has Druid's sampler show the start of each file in which a chosen column had no value. */
export async function findDrift(
  { ledger, druid, source }: Pass,
  partition: Partition,
  rows: CensusRow[],
  report: TaskReport,
): Promise<ReturnType<typeof driftIn> | { skipped: string }> {
  const { settings } = ledger.revision;
  if (settings.source.kind !== "folders") return { absences: [], unreadable: null, samples: [] };
  const { format } = settings.source;
  const sample = (recipe: Recipe, numRows: number) =>
    druid.sample(recipe, numRows).catch((error: unknown) => {
      // The file went away after it was counted. The check before its load will see that.
      if (error instanceof HengeError && error.code === "invalid") return [];
      throw error;
    });

  const glimpseOf = async (suspect: Suspect): Promise<Glimpse> => {
    const input = source.inputSource([suspect.file], partition);
    const lines = await sample(linesRecipe(input), 3);
    const parsed =
      suspect.lines > 0 && suspect.valueless.length > 0 ? await sample(rowsRecipe(input, format), 100) : [];
    return {
      ...suspect,
      firstLines: lines.map(({ input }) => String(input?.line ?? "")),
      keys: [...new Set(parsed.flatMap(({ input }) => Object.keys(input ?? {}).map(headerName)))].filter(
        (key) => !key.startsWith("__"),
      ),
    };
  };
  const columns = watchedColumns(settings);
  const glimpses = await pLimit(4).map(suspectsIn(partition, rows, columns), glimpseOf);
  // Unless the report kept every bad line, a file may have been read and left no trace.
  const skipped =
    report.unparsed.length === report.unparseable && glimpses.find((each) => wasSkipped(each, report.unparsed, format));
  return skipped ? { skipped: skipped.file.path } : driftIn(glimpses, rows, columns, format);
}
