import { difference, lowerFirst, uniq, uniqBy, upperFirst } from "es-toolkit";
import type { ValueType } from "../model/dataset";
import { chosenColumns, type Settings } from "../model/settings";
import { all, any, firstOf, literal, surely } from "./expression";
import { passesFilter } from "./filter";
import { hasNoTime } from "./time";
import { asText, isBlank, isNot, raw, readsJson } from "./values";

/** What becomes of a row. The census, the load and the preview all decide it with `verdictOfRow`. */
export const verdicts = { loaded: "L", filtered: "F", blank: "B", rejected: "R" } as const;

type Check = [fails: string, why: string];

const expected: Record<ValueType, string> = {
  string: "a single value, not a list or an object",
  long: "a whole number",
  double: "a number",
};

function typeChecks(settings: Settings, uses: { column?: string; type: ValueType }[]): Check[] {
  return uniqBy(uses, ({ column, type }) => `${type} ${column}`).flatMap(({ column, type }): Check[] =>
    column && (type !== "string" || readsJson(settings))
      ? [[isNot(raw(settings, column), type), `${column} should be ${expected[type]}`]]
      : [],
  );
}

function timeChecks(settings: Settings): Check[] {
  const { source } = settings;
  if (source.kind === "druid") return [];
  const why =
    "column" in source.time
      ? `${source.time.column} should be a time in the format ${source.time.format}`
      : "its folder should name a time";
  return [[hasNoTime(settings), why]];
}

/** A key may change its case in the middle of a file, where a look at the file's start would miss it. */
function spellingChecks(settings: Settings): Check[] {
  if (!readsJson(settings)) return [];
  const chosen = chosenColumns(settings);
  return chosen.flatMap((column): Check[] => {
    const spellings = [column.toLowerCase(), column.toUpperCase(), upperFirst(column), lowerFirst(column)];
    const others = difference(uniq(spellings), [...chosen, ...settings.knownColumns]);
    const isThere = (name: string) => `notnull(${raw(settings, name)})`;
    return [[all([`!${isThere(column)}`, any(others.map(isThere))]), `${column} is spelled in another letter case`]];
  });
}

/** The tests that a line of CSV is blank, and that Druid has misread it. */
function csvChecks(settings: Settings): { blank: string[]; misread: Check[] } {
  const { source } = settings;
  if (source.kind !== "folders" || source.format.type !== "csv") return { blank: [], misread: [] };
  const values = [...new Set([...chosenColumns(settings), ...settings.knownColumns])].map((name) =>
    raw(settings, name),
  );
  const blank = [all(values.map(isBlank))];
  // Druid puts U+FFFD for bytes that are not UTF-8, as are the accents in a spreadsheet's plain "CSV".
  const garbled = any(
    chosenColumns(settings).map((name) =>
      surely(`contains_string(${asText(raw(settings, name))}, ${literal("\uFFFD")})`),
    ),
  );
  const misread: Check[] = [[garbled, "the file should be saved as UTF-8"]];
  if ((source.format.delimiter ?? ",") === ",") return { blank, misread };
  const quoted = any(values.map((value) => surely(`left(${asText(value)}, 1) == ${literal('"')}`)));
  return { blank, misread: [...misread, [quoted, "quoted fields can be read only where the delimiter is a comma"]] };
}

/** One of `verdicts`. With `explained`, a rejection goes on: the reason, a line break, and the row's chosen columns. */
export function verdictOfRow(settings: Settings, { explained }: { explained: boolean }): string {
  const pairs = chosenColumns(settings).flatMap((column) => [literal(column), raw(settings, column)]);
  const row = pairs.length > 0 ? `left(to_json_string(json_object(${pairs.join(", ")})), 500)` : "''";
  const reject = ([fails, why]: Check): [string, string] => [
    fails,
    explained ? `concat(${literal(`${verdicts.rejected}${why}\n`)}, ${row})` : literal(verdicts.rejected),
  ];
  const compared = settings.filter.map(({ column, value }) => ({
    column,
    type: [value].flat().every((each) => typeof each === "number") ? ("double" as const) : ("string" as const),
  }));
  const measured = settings.metrics.flatMap(({ column, type, valueType }) =>
    type === "count" || isStoredMetric(settings, column) ? [] : { column, type: valueType },
  );
  const { blank, misread } = csvChecks(settings);
  return firstOf(
    [
      ...blank.map((test): [string, string] => [test, literal(verdicts.blank)]),
      ...[...misread, ...spellingChecks(settings), ...typeChecks(settings, compared)].map(reject),
      // Before the other checks: what is wrong with a row that nobody wants does not matter.
      [`!${passesFilter(settings)}`, literal(verdicts.filtered)],
      ...[...timeChecks(settings), ...typeChecks(settings, [...settings.dimensions, ...measured])].map(reject),
    ],
    literal(verdicts.loaded),
  );
}

export const isStoredMetric = ({ source }: Settings, column: string | undefined): boolean =>
  source.kind === "druid" && source.stored.metrics.some(({ name }) => name === column);

/** The reason and the row in an explained rejection. */
export function readRejection(verdict: string): { why: string; text: string } {
  const end = verdict.indexOf("\n");
  return { why: verdict.slice(1, end), text: verdict.slice(end + 1) };
}
