import type { Format } from "../model/dataset";
import type { InputSource, Task } from "../model/run";
import type { Settings } from "../model/settings";

/** Druid always splits values into lists at some character. This one is in no text. */
export const listDelimiter = "\uFFFF";

export function inputFormatOf({ type, delimiter = "," }: Format, renamed: { name: string; column: string }[] = []) {
  if (type === "json") {
    const fields = renamed.map(({ name, column }) => ({ type: "root", name, expr: column }));
    return fields.length > 0 ? { type: "json", flattenSpec: { fields } } : { type: "json" };
  }
  const header = { findColumnsFromHeader: true, listDelimiter };
  return delimiter === "," ? { type: "csv", ...header } : { type: "tsv", delimiter, ...header };
}

/** Time is set by a transform, which knows the zone and lets a bad time be counted in its own file. */
export const noTimestamp = { column: "__none", missingValue: "1970-01-01T00:00:00Z" };

export const readingOf = (
  { source }: Settings,
  inputSource: InputSource,
  renamed?: { name: string; column: string }[],
) =>
  source.kind === "druid"
    ? { timestampSpec: { column: "__time", format: "millis" }, io: { inputSource } }
    : { timestampSpec: noTimestamp, io: { inputSource, inputFormat: inputFormatOf(source.format, renamed) } };

/** What to read and what to make of it: the part that a task and the sampler share. */
export interface Recipe {
  dataSchema: object;
  io: object;
}

/** With no subtasks, a task takes one slot and its report keeps the lines that it could not parse. */
export const taskOf = (id: string, { dataSchema, io }: Recipe, tuning: object): Task => ({
  type: "index_parallel",
  id,
  spec: {
    dataSchema,
    ioConfig: { type: "index_parallel", ...io },
    tuningConfig: {
      type: "index_parallel",
      maxNumConcurrentSubTasks: 1,
      partitionsSpec: { type: "dynamic" },
      ...tuning,
    },
  },
});
