import { countBy, sumBy } from "es-toolkit";
import type { Druid } from "../../druid/client";
import { label, partitionsIn, periodAt } from "../../model/calendar";
import type { InputSource } from "../../model/run";
import type { Settings } from "../../model/settings";
import { overlaps, widen } from "../../model/span";
import { count } from "../../model/words";
import { censusRecipe, scratchSpanOf } from "../../spec/census";
import { readRejection, verdicts } from "../../spec/verdict";
import { type SampledPartition, sampleRows } from "../catalog/sample";

/** What the census would say of a sample, in words. */
export async function judgeSample(
  druid: Druid,
  settings: Settings,
  inputSource: InputSource,
  partition: SampledPartition | undefined,
) {
  const sampled = await druid.sample(censusRecipe(settings, inputSource, scratchSpanOf("preview")), sampleRows);
  const counted = sampled.flatMap(({ parsed }) =>
    parsed && parsed.verdict !== verdicts.blank
      ? { verdict: String(parsed.verdict), period: Number(parsed.period), lines: Number(parsed.lines) }
      : [],
  );
  const broken = sampled.filter(({ error }) => error && !error.includes("row [] into"));
  const read = sumBy(counted, ({ lines }) => lines) + broken.length;
  const of = (lines: number) => `${lines} of ${count(read, "sampled row")}`;

  const rejections = counted
    .flatMap(({ verdict, lines }) => (verdict.startsWith(verdicts.rejected) ? Array<string>(lines).fill(verdict) : []))
    .map(readRejection);
  const problems = Object.entries(countBy(rejections, ({ why }) => why)).map(
    ([why, lines]) =>
      `${of(lines)} would be rejected: ${why}. For example: ${rejections.find((each) => each.why === why)?.text}`,
  );
  if (broken[0]) problems.push(`${of(broken.length)} cannot be parsed. For example: ${broken[0].error?.slice(0, 300)}`);
  if (read > 0 && counted.every(({ verdict }) => verdict === verdicts.filtered))
    problems.push("The filter keeps none of the sampled rows.");

  const [first, ...others] = counted
    .filter(({ verdict }) => verdict === verdicts.loaded)
    .map(({ period }) => periodAt(settings, period));
  const [span] = partition ? partitionsIn(settings, { start: partition.time, end: partition.time + 1 }) : [];
  if (first && span && ![first, ...others].some((period) => overlaps(period, widen(span, settings.lateness)))) {
    const dated = label(first.start, settings.zone, settings.periodSize);
    problems.push(
      `The rows of ${partition?.folder} read as ${dated}, far from the partition's own time. Check the time format.`,
    );
  }
  return { read, problems };
}
