import { escapeRegExp } from "es-toolkit";
import { DateTime } from "luxon";
import { local, type Size } from "./calendar";
import { suggest } from "./words";

const fields = {
  yyyy: { unit: "year", digits: "\\d{4}" },
  MM: { unit: "month", digits: "\\d\\d" },
  M: { unit: "month", digits: "[1-9]\\d?" },
  dd: { unit: "day", digits: "\\d\\d" },
  d: { unit: "day", digits: "[1-9]\\d?" },
  HH: { unit: "hour", digits: "\\d\\d" },
  H: { unit: "hour", digits: "[1-9]?\\d" },
} as const;
type Field = keyof typeof fields;

export const units = ["year", "month", "day", "hour"] as const;
export type Unit = (typeof units)[number];
export type TimeFields = Partial<Record<Unit, number>>;

const placeholder = /\{([^{}]*)\}/g;
const namesIn = (template: string) => [...template.matchAll(placeholder)].map((match) => match[1] as string);

/** The units of the template's fields, in the order written. */
export const unitsIn = (template: string): Unit[] => namesIn(template).map((name) => fields[name as Field].unit);

export const foldersOf = (template: string): string[] =>
  template.split("/").filter((folder) => folder !== "" && folder !== ".");

/** What is wrong with a path template, if anything. */
export function templateProblem(template: string): string | undefined {
  if (template.startsWith("/") || template.includes("://")) {
    return "A path starts below its connection's root. Leave out the root and any leading slash.";
  }
  if (foldersOf(template).includes("..")) return 'A path cannot use "..": it stays below its connection\'s root.';
  if (/[\\\p{Cc}]/u.test(template)) return 'Separate folders with "/", and use no backslash or control character.';
  if (foldersOf(template).some((folder) => folder.split("*").length > 2)) return 'A folder may hold one "*" at most.';
  const unknown = namesIn(template).find((name) => !Object.hasOwn(fields, name));
  if (unknown !== undefined) return `{${unknown}} is not a time field. ${suggest(unknown, Object.keys(fields))}`;
  if (/[{}]/.test(template.replace(placeholder, ""))) return "A brace in the path has no partner.";
  if (/\{[MdH]\}[{*]|\*\{[MdH]\}/.test(template)) {
    return "{M}, {d} and {H} vary in width, so each needs a separator. Or use {MM}, {dd} and {HH}.";
  }
  const used = new Set(unitsIn(template));
  const needed = used.size === 0 ? [] : units.slice(0, Math.max(used.size, 2));
  const missing = needed.find((unit) => !used.has(unit));
  return missing && `The path has no field for the ${missing}. Partitions are hours, days or months.`;
}

/** The finest field sets the size of a partition. */
export const partitionSizeOf = (template: string): Size | "all" =>
  (["hour", "day", "month"] as const).find((size) => unitsIn(template).includes(size)) ?? "all";

/** Fills in the time fields, and leaves any `*`. */
export function render(template: string, time: number, zone: string): string {
  const at = local(time, zone);
  return template.replace(placeholder, (_, name: Field) => String(at[fields[name].unit]).padStart(name.length, "0"));
}

/** A regular expression, valid in Java too, with one group for each time field. */
export const patternOf = (template: string): string =>
  template
    .split(placeholder)
    .map((part, index) =>
      index % 2 ? `(${fields[part as Field].digits})` : part.split("*").map(escapeRegExp).join("[^/]*"),
    )
    .join("");

/** The time fields in a folder's name, added to those `known`; or nothing if it does not match or disagrees. */
export function match(template: string, name: string, known: TimeFields = {}): TimeFields | undefined {
  const groups = new RegExp(`^${patternOf(template)}$`).exec(name);
  if (!groups) return undefined;
  const found = { ...known };
  for (const [index, unit] of unitsIn(template).entries()) {
    const value = Number(groups[index + 1]);
    found[unit] ??= value;
    if (found[unit] !== value) return undefined;
  }
  return found;
}

export function timeOf(found: TimeFields, zone: string): number | undefined {
  const time = DateTime.fromObject(found, { zone });
  return time.isValid ? time.toMillis() : undefined;
}
