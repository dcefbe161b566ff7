import { z } from "zod";
import { partitionSizeOf, templateProblem } from "./path-template";
import { choice, columnName, duration, name, text, zone } from "./scalars";

export const valueTypes = ["string", "long", "double"] as const;
export type ValueType = (typeof valueTypes)[number];

const path = text(1000).superRefine((template, context) => {
  const message = templateProblem(template);
  if (message) context.addIssue({ code: "custom", message, continue: false });
});

const folderLocation = z.strictObject({ connection: name, path });
const druidLocation = z.strictObject({ cluster: name, datasource: text(200).min(1) });
export type FolderLocation = z.infer<typeof folderLocation>;
export type DruidLocation = z.infer<typeof druidLocation>;

const format = z
  .strictObject({
    type: choice(["json", "csv"]),
    delimiter: z
      .string()
      .length(1, "A delimiter is one character.")
      .regex(/[^\0\r\n"]/)
      .optional(),
  })
  .refine(({ type, delimiter }) => type === "csv" || !delimiter, {
    path: ["delimiter"],
    message: "Only CSV has a delimiter.",
  });
export type Format = z.infer<typeof format>;

export const epochUnits = ["seconds", "millis", "micros", "nanos"] as const;
const namedFormats: readonly string[] = ["iso", ...epochUnits];

const timeFormat = text(100)
  .transform((typed) => (namedFormats.includes(typed.toLowerCase()) ? typed.toLowerCase() : typed))
  .superRefine((pattern, context) => {
    const message = namedFormats.includes(pattern) ? undefined : patternProblem(pattern.replace(/'[^']*'/g, ""));
    if (message) context.addIssue({ code: "custom", message });
  });

/** Joda reads each of these mistakes without complaint, as the wrong time. */
function patternProblem(letters: string): string | undefined {
  if (!/[yY]{2}/.test(letters) || /[^GCYxweEyDMdaKhHkmsSzZ\P{L}]|[%']/u.test(letters)) {
    return `Use ${namedFormats.join(", ")}, or a pattern such as "yyyy-MM-dd HH:mm:ss". Put letters that stand for themselves in single quotes.`;
  }
  if (letters.includes("D") && letters.includes("M"))
    return "D is the day of the year. Use d for the day of the month.";
  if (letters.includes("d") && !letters.includes("M")) return "The pattern has no month. Use M: m is the minute.";
  if (/[Hh]:M/.test(letters)) return "M is the month. Use m for the minute.";
  if (/:S/.test(letters) && !letters.includes("s")) return "S is a fraction of a second. Use s for the second.";
  if (letters.includes("h") && !letters.includes("a"))
    return 'h is the hour on a 12-hour clock. Use H, or add "a" for AM and PM.';
  return undefined;
}

const time = z.union([
  z.strictObject({ column: columnName, format: timeFormat, zone: zone.optional() }),
  z.strictObject({ from: z.literal("partition"), zone: zone.optional() }),
]);
export type Time = z.infer<typeof time>;

const ready = z.union([
  z.strictObject({ marker: text(200).regex(/^[^/]+$/, "A marker is a file's name, with no folder.") }),
  z.strictObject({ quietFor: duration }),
]);
export type Ready = z.infer<typeof ready>;

export const datasetManifest = z
  .strictObject({
    kind: z.literal("Dataset"),
    name,
    team: name.optional(),
    description: text(4000).optional(),
    locations: z.tuple([z.union([folderLocation, druidLocation])], "Give a list of exactly one location."),
    snapshots: z.boolean().optional(),
    format: format.optional(),
    columns: z.record(columnName, choice(valueTypes)).optional(),
    /** Columns that a whole partition may lack. */
    optionalColumns: z.array(columnName).max(1000).optional(),
    time: time.optional(),
    ready: ready.optional(),
    lateness: duration.optional(),
  })
  .superRefine((dataset, context) => {
    const problem = (key: string, message: string) => context.addIssue({ code: "custom", path: [key], message });
    const [location] = dataset.locations;
    if ("cluster" in location) {
      for (const key of ["snapshots", "format", "columns", "optionalColumns", "time", "ready", "lateness"] as const) {
        if (dataset[key] !== undefined) problem(key, `A dataset in Druid needs no "${key}". Remove it.`);
      }
      return;
    }
    if (!dataset.format) problem("format", '"format" is missing. Add, for example, format: { type: json }.');
    if (!dataset.time) problem("time", '"time" is missing. Add, for example, time: { column: ts, format: iso }.');
    const isTimed = partitionSizeOf(location.path) !== "all";
    if (dataset.snapshots && !isTimed)
      problem("snapshots", "Snapshots need time fields in the path, to tell the newest.");
    if (dataset.time && "from" in dataset.time && (!isTimed || dataset.snapshots)) {
      problem("time", "Time can come from the partition only if each is one hour, day or month. Name a time column.");
    }
  });
export type DatasetManifest = z.infer<typeof datasetManifest>;

/** How to find and read a dataset's files, with defaults filled in. */
export interface Folders extends FolderLocation {
  kind: "folders";
  snapshots: boolean;
  format: Format;
  time: Time;
  zone: string;
  ready: Ready;
}

export function placeOf({ locations: [location], format, time, ...dataset }: DatasetManifest): Folders | DruidLocation {
  if ("cluster" in location) return location;
  if (!format || !time) throw new Error(`Dataset ${dataset.name} was stored without a format or time`);
  const ready = dataset.ready ?? { marker: "_SUCCESS" };
  return {
    kind: "folders",
    ...location,
    snapshots: !!dataset.snapshots,
    format,
    time,
    zone: time.zone ?? "UTC",
    ready,
  };
}

/** The part of a dataset that a revision pins. Editing the rest asks nobody's approval. */
export const pinnedPartOf = ({ description: _description, team: _team, ...pinned }: DatasetManifest) => pinned;
