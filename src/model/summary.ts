import { label } from "./calendar";
import type { Condition } from "./ingestion";
import type { Dimension, Metric, Settings } from "./settings";

const dimensionOf = ({ name, column, type }: Dimension) => {
  const notes = [name !== column && `from ${column}`, type !== "string" && type].filter(Boolean);
  return notes.length > 0 ? `${name} (${notes.join(", ")})` : name;
};

const metricOf = ({ name, type, column = "", sketch, valueType }: Metric) => {
  const exact = valueType === "long" && type !== "count" ? ", whole" : "";
  return `${name} = ${type}(${column}${sketch === "theta" ? ", theta" : exact})`;
};

const conditionOf = ({ column, op, value }: Condition) => `${column} ${op} ${JSON.stringify(value)}`;

function sourceOf({ source, lateness }: Settings): [string, string][] {
  if (source.kind === "druid") return [["Reads", `the datasource ${source.datasource}`]];
  const { connection, path, format, time, ready, snapshots } = source;
  const delimiter = format.delimiter ? ` split at ${JSON.stringify(format.delimiter)}` : "";
  return [
    [
      "Reads",
      `${format.type.toUpperCase()}${delimiter} from ${snapshots ? "the newest of " : ""}${path} on ${connection}`,
    ],
    ["Time", "column" in time ? `${time.column}, as ${time.format}` : "the partition's"],
    ["Ready", "marker" in ready ? `when ${ready.marker} exists` : `when unchanged for ${ready.quietFor}`],
    ["Lateness", lateness === 1 ? "one partition" : `${lateness / 60_000} minutes`],
  ];
}

/** A revision in words, one line for each thing that a reviewer decides on. */
export function summarize(settings: Settings): [topic: string, text: string][] {
  const { start, end, zone, periodSize, queryGranularity, rollup } = settings;
  const at = (time: number) => label(time, zone, periodSize === "hour" ? "hour" : "day");
  const kept = queryGranularity === "none" ? "exact times" : `time to the ${queryGranularity}`;
  return [
    ["Datasource", settings.datasource],
    ...sourceOf(settings),
    ["Range", end === null ? `${at(start)} onwards` : `${at(start)} up to ${at(end)}`],
    ["Periods", `one ${periodSize} each in ${zone}, keeping ${kept}${rollup ? "" : ", not rolled up"}`],
    ["Dimensions", settings.dimensions.map(dimensionOf).join(", ") || "none"],
    ["Metrics", ["count", ...settings.metrics.map(metricOf)].join(", ")],
    ["Filter", settings.filter.map(conditionOf).join(" and ") || "none"],
    [
      "Rejected rows",
      settings.maxRejectedRows === 0 ? "none allowed" : `up to ${settings.maxRejectedRows} in a partition`,
    ],
  ];
}
