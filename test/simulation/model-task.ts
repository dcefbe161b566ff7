import { groupBy } from "es-toolkit";

/** How the model of Druid runs a spec. It knows rows of `{ id, ts, country, amount, is_test }`, in UTC. */

const lengths = { PT1H: 3_600_000, P1D: 86_400_000 };
const noTime = -40e12;

export const spanOf = (interval) => {
  const [start, end] = interval.split("/").map(Date.parse);
  return { start, end };
};

export function parse(text, file) {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line, index) => {
    try {
      return { file, row: JSON.parse(line) };
    } catch {
      return { file, line: index + 1, text: line };
    }
  });
}

/** Returns the task's rows by the span of their segment, and its report; or its error. */
export function execute({ dataSchema, tuningConfig }, lines) {
  const transforms = new Map(dataSchema.transformSpec.transforms.map(({ name, expression }) => [name, expression]));
  const unparsed = lines.filter(({ row }) => !row);
  if (unparsed.length > (tuningConfig.maxParseExceptions ?? Infinity))
    return { error: "Max parse exceptions exceeded" };

  const spans = dataSchema.granularitySpec.intervals.map(spanOf);
  const rule = transforms.get("verdict") ?? transforms.get("__wanted") ?? "";
  const verdictOf = (row) => {
    if (rule.includes("is_test") && row.is_test) return "F";
    const isBad = Number.isNaN(Date.parse(row.ts)) || typeof (row.amount ?? 0) !== "number";
    return rule.includes("'R") && isBad ? `Ra value is wrong\n${JSON.stringify(row)}` : "L";
  };
  const parsed = lines
    .filter(({ row }) => row)
    .map(({ file, row }) => ({ file, row, time: Date.parse(row.ts), verdict: verdictOf(row) }));
  const report = (stored) => ({
    stored,
    unparseable: unparsed.length,
    unparsed: unparsed.slice(Math.max(0, unparsed.length - (tuningConfig.maxSavedParseExceptions ?? 0))),
    unlocated: [],
    error: null,
  });

  if (transforms.has("verdict")) {
    const length = lengths[/'(PT1H|P1D)'/.exec(transforms.get("period"))[1]];
    const watched = [...transforms].flatMap(([name, expression]) =>
      name.startsWith("__present") ? /"(.*)"/.exec(expression)[1] : [],
    );
    const rows = parsed.map(({ file, row, time, verdict }) => ({
      file,
      period: Number.isNaN(time) ? noTime : time - (time % length),
      verdict,
      present: watched.map((column) => Number((row[column] ?? null) !== null)),
    }));
    return { outputs: rows.length > 0 ? [{ ...spans[0], rows }] : [], report: report(rows.length) };
  }

  const length = lengths[dataSchema.granularitySpec.segmentGranularity.period];
  // Druid widens the intervals to whole segments.
  const starts = spans.flatMap(({ start, end }) =>
    Array.from(
      { length: Math.ceil((end - start + (start % length)) / length) },
      (_, n) => start - (start % length) + n * length,
    ),
  );
  const byStart = groupBy(
    parsed.filter(({ verdict }) => verdict === "L"),
    ({ time }) => time - (time % length),
  );
  const outputs = starts.map((start) => ({
    start,
    end: start + length,
    rows: byStart[start]?.map(({ row }) => row) ?? [],
  }));
  return { outputs, report: report(outputs.flatMap(({ rows }) => rows).length) };
}
