import { uniq } from "es-toolkit";
import type { ValueType } from "./dataset";

export type Row = Record<string, unknown>;

export interface Column {
  name: string;
  /** `unknown` when the sample held no value for it. */
  type: ValueType | "boolean" | "nested" | "unknown";
  /** Some sampled rows lack it, so a partition without it is no surprise. */
  sparse: boolean;
}

/** Druid leaves a byte order mark, and the quotes behind it, on the first name of a CSV header. */
export const headerName = (raw: string): string => raw.replace(/^\uFEFF(?:"(.*)"$)?/, "$1");

/** Without leading zeros: 01234 is a code, not a number. */
const whole = /^[+-]?(0|[1-9]\d*)$/;
const fractional = /^[+-]?(0|[1-9]\d*)?(\.\d+)?([eE][+-]?\d+)?$/;

function typeOfValue(value: unknown): Column["type"] {
  if (typeof value === "object") return "nested";
  const text = String(value).trim();
  if (/^(true|false)$/i.test(text)) return "boolean";
  if (whole.test(text)) return "long";
  return fractional.test(text) && Number.isFinite(Number(text)) ? "double" : "string";
}

function typeOfValues(values: unknown[]): Column["type"] {
  const types = uniq(values.map(typeOfValue));
  if (types.length <= 1) return types[0] ?? "unknown";
  if (types.includes("nested")) return "nested";
  return types.every((type) => type === "long" || type === "double") ? "double" : "string";
}

/** The columns that samples from several partitions show, in the order first seen. */
export function inferColumns(samples: Row[][]): Column[] {
  const values = new Map<string, unknown[]>();
  const sparse = new Set<string>();
  for (const rows of samples) {
    const filled = new Map<string, number>();
    for (const [name, value] of rows.flatMap(Object.entries)) {
      const isFilled = value !== null && String(value).trim() !== "";
      if (!values.has(name)) values.set(name, []);
      if (isFilled) values.get(name)?.push(value);
      filled.set(name, (filled.get(name) ?? 0) + Number(isFilled));
    }
    for (const [name, times] of filled) if (times < rows.length) sparse.add(name);
  }
  return [...values].map(([name, seen]) => ({ name, type: typeOfValues(seen), sparse: sparse.has(name) }));
}
