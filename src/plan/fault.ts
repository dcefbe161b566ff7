import type { Partition } from "../model/partition";
import type { Settings } from "../model/settings";
import { count, listOf } from "../model/words";

/** Why a counted partition must not be loaded under these settings, if it must not. */
export function faultOf({ census, folder }: Partition, settings: Settings): string | undefined {
  if (!census) return undefined;
  if (census.unreadable)
    return `${folder} cannot be read: ${census.unreadable} It loads by itself once it is rewritten.`;

  const absence = census.absences.find(({ column, certain }) => certain || !settings.optionalColumns.includes(column));
  if (absence) {
    const found = absence.found.length > 0 ? listOf(absence.found.map((name) => JSON.stringify(name))) : "no columns";
    const otherwise = absence.certain ? "change the ingestion" : "list the column under the dataset's optionalColumns";
    return `${absence.file} should have the column "${absence.column}", and has ${found}. Fix the file, or ${otherwise}.`;
  }

  if (census.rejected <= settings.maxRejectedRows) return undefined;
  const [sample] = census.samples;
  const example = sample ? ` For example, ${sample.text.slice(0, 120)}: ${sample.why}.` : "";
  return (
    `${folder} has ${count(census.rejected, "rejected row")} of ${census.read.toLocaleString("en-US")}, and ` +
    `maxRejectedRows is ${settings.maxRejectedRows}.${example} Fix the file, or raise the limit.`
  );
}
