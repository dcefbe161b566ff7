import type { Condition, Scalar } from "../model/ingestion";
import type { Settings } from "../model/settings";
import { all, any, double, literal, surely } from "./expression";
import { asText, asType, isBlank, raw, readsJson } from "./values";

function compare(settings: Settings, column: string, op: string, value: Scalar): string {
  const found = raw(settings, column);
  if (value === null) return isBlank(found);
  if (typeof value === "number") return surely(`${asType(found, "double")} ${op} ${double(value)}`);
  // Expressions see JSON's true and false as 1 and 0.
  if (typeof value === "boolean" || (readsJson(settings) && op === "==" && /^(true|false)$/.test(value))) {
    const spellings = String(value) === "true" ? "true|1" : "false|0";
    return surely(`regexp_like(${asText(found)}, '(?i)^ *(${spellings}) *$')`);
  }
  return surely(`${asText(found)} ${op} ${literal(value)}`);
}

/** A missing value equals nothing, so `is_test != true` keeps the rows that have no `is_test`. */
function holds(settings: Settings, { column, op, value }: Condition): string {
  const isOrder = /[<>]/.test(op);
  const test = any([value].flat().map((each) => compare(settings, column, isOrder ? op : "==", each)));
  return op === "!=" || op === "not in" ? `!${test}` : test;
}

export const passesFilter = (settings: Settings): string => all(settings.filter.map((each) => holds(settings, each)));
