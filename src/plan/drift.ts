import { groupBy, sumBy } from "es-toolkit";
import type { Format } from "../model/dataset";
import type { Absence, Census, InputFile, Partition } from "../model/partition";
import type { CensusRow, UnparsedLine } from "../model/report";

/** A file that needs a closer look, since Druid reads a column that is not there as null and says nothing. */
export interface Suspect {
  file: InputFile;
  /** The columns in which none of its lines has a value. */
  valueless: string[];
  lines: number;
}

export function suspectsIn({ files }: Partition, rows: CensusRow[], columns: string[]): Suspect[] {
  const byFile = groupBy(rows, (row) => row.file);
  return files.flatMap((file) => {
    const own = byFile[file.path] ?? [];
    const lines = sumBy(own, (row) => row.lines);
    const valueless = columns.filter((_, index) => own.every((row) => !row.present[index]));
    return file.size > 0 && (valueless.length > 0 || lines <= 1) ? { file, valueless, lines } : [];
  });
}

/** What Druid's sampler shows of the start of a suspect. */
export interface Glimpse extends Suspect {
  firstLines: string[];
  keys: string[];
}

/** An archive of nothing is about this large at most. */
const emptyArchiveBytes = 512;

/** Druid skips a file that it cannot find, and says nothing. Of such a file a census has no line, good or bad. */
export function wasSkipped({ file, lines, firstLines }: Glimpse, unparsed: UnparsedLine[], format: Format): boolean {
  if (lines > 0 || unparsed.some((line) => line.file === file.path)) return false;
  if (firstLines.length > 0) return firstLines.length > (format.type === "csv" ? 1 : 0);
  return !/\.(gz|bz2|xz|zip|sz|zst)$/.test(file.path) || file.size > emptyArchiveBytes;
}

/** What the glimpses add to a partition's census. */
export function driftIn(
  glimpses: Glimpse[],
  rows: CensusRow[],
  columns: string[],
  format: Format,
): Pick<Census, "absences" | "unreadable" | "samples"> {
  const isCsv = format.type === "csv";
  const runTogether = glimpses.find(
    ({ lines, firstLines: [first = ""] }) => lines <= 1 && (isCsv ? /\r./ : /\}\s*\{\s*"/).test(first),
  );
  const absences = columns.flatMap((column, index): Absence[] => {
    const lacking = glimpses.filter((glimpse) => glimpse.valueless.includes(column) && !names(glimpse, column, isCsv));
    const isMisspelt = ({ keys }: Glimpse) => keys.some((key) => key.trim().toLowerCase() === column.toLowerCase());
    const certain = lacking.find((glimpse) => isCsv || isMisspelt(glimpse));
    // One JSON file may lack a column by chance, so only its absence from the whole partition counts.
    const isNowhere = rows.every((row) => !row.present[index]) && !glimpses.some(({ keys }) => keys.includes(column));
    const witness = certain ?? (isNowhere ? lacking[0] : undefined);
    if (!witness) return [];
    const found = witness.lines > 0 ? witness.keys : witness.firstLines;
    return [
      {
        column,
        file: witness.file.path,
        found: found.slice(0, 50).map((name) => name.slice(0, 100)),
        certain: !!certain,
      },
    ];
  });
  const shown =
    runTogether ?? glimpses.find(({ file }) => absences.some((each) => each.certain && each.file === file.path));
  return {
    absences,
    unreadable: runTogether
      ? `${runTogether.file.path} has several rows on one line. End each row with a line feed.`
      : null,
    samples:
      shown?.firstLines.map((text) => ({
        file: shown.file.path,
        text: text.slice(0, 500),
        why: "the start of the file",
        times: 1,
      })) ?? [],
  };
}

/** Whether a file names the column. One with no rows has only its header, if anything, to go by. */
function names({ lines, keys, firstLines: [header = ""] }: Glimpse, column: string, isCsv: boolean): boolean {
  if (lines > 0) return keys.length === 0 || keys.includes(column);
  return !isCsv || header.trim() === "" || header.includes(column);
}
