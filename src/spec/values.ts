import type { ValueType } from "../model/dataset";
import type { Settings } from "../model/settings";
import { all, identifier, literal, surely } from "./expression";

export const readsJson = ({ source }: Settings): boolean => source.kind === "folders" && source.format.type === "json";

/** A column's value as the file has it. */
export function raw({ source }: Settings, column: string): string {
  if (source.kind !== "folders" || source.format.type !== "csv") return identifier(column);
  // Druid takes a byte order mark for part of the first column's name, and any column may be first.
  return `nvl(${identifier(column)}, nvl(${identifier(`\uFEFF${column}`)}, ${identifier(`\uFEFF"${column}"`)}))`;
}

// `concat` and `trim` turn any value into text, where `cast` would fail the whole task on a list.
export const asText = (value: string): string => `concat(${value}, '')`;
const trimmed = (value: string) => `trim(${asText(value)})`;

/** Null for anything that is not a number. Druid's own reading takes "1,5" for 15. */
export const asType = (value: string, type: ValueType): string =>
  type === "string" ? asText(value) : `cast(${trimmed(value)}, '${type.toUpperCase()}')`;

export const isBlank = (value: string): string => `(nvl(${trimmed(value)}, '') == '')`;

/** Holds if there is a value and `asType` would lose or change it. */
export function isNot(value: string, type: ValueType): string {
  if (type === "string") return surely(`regexp_like(to_json_string(${value}), ${literal("^[\\[{]")})`);
  const number = asType(value, "double");
  // Java also reads NaN, Infinity, 12f and 0x1p3 as numbers.
  const sound = [`regexp_like(${trimmed(value)}, ${literal("^[-+.\\deE]+$")})`];
  if (type === "double") sound.push(`abs(${number}) <= 1.7e308`);
  else
    sound.push(`floor(${number}) == ${number}`, `(abs(${number}) < 9.0e15 || notnull(parse_long(${trimmed(value)})))`);
  return all([`!${isBlank(value)}`, `!${surely(all(sound))}`]);
}
