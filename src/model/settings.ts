import type { Calendar, Granularity } from "./calendar";
import type { Folders, ValueType } from "./dataset";
import type { Condition, MetricType } from "./ingestion";

export interface Dimension {
  name: string;
  column: string;
  type: ValueType;
}

export interface Metric {
  name: string;
  type: MetricType;
  /** Absent only from a count of all rows. */
  column?: string;
  /** What the column is read as. */
  valueType: ValueType;
  sketch?: "hll" | "theta";
}

/** What a Druid datasource holds, which limits what can be derived from it. */
export interface Stored {
  dimensions: Pick<Dimension, "name" | "type">[];
  metrics: Omit<Metric, "column">[];
  /** The metric that says how many source rows a stored row stands for. */
  weight: string | null;
  queryGranularity: Granularity;
}

export interface Upstream {
  kind: "druid";
  datasource: string;
  stored: Stored;
}

/** Everything that a revision decides, with its dataset pinned and every default filled in. */
export interface Settings extends Calendar {
  datasource: string;
  source: Folders | Upstream;
  start: number;
  end: number | null;
  /** How far beyond a period to look for its rows, in milliseconds. One reaches the partitions on either side. */
  lateness: number;
  dimensions: Dimension[];
  /** Without `count`, which every datasource has. */
  metrics: Metric[];
  filter: Condition[];
  rollup: boolean;
  queryGranularity: Granularity;
  maxRejectedRows: number;
  /** Every column known when the revision was made, chosen or not. */
  knownColumns: string[];
  optionalColumns: string[];
  /** Equal between two revisions exactly when they make the same rows from the same input. */
  shape: string;
}

export interface Revision {
  number: number;
  settings: Settings;
}

export const countMetric = "count";

/** The source columns that a revision reads. */
export function chosenColumns({ source, dimensions, metrics, filter }: Settings): string[] {
  const time = source.kind === "folders" && "column" in source.time ? [source.time] : [];
  return [...new Set([...time, ...dimensions, ...metrics, ...filter].flatMap(({ column }) => column ?? []))];
}

export const storedBy = ({ dimensions, metrics, queryGranularity }: Settings): Stored => ({
  dimensions: dimensions.map(({ name, type }) => ({ name, type })),
  metrics: [{ name: countMetric, type: "count", valueType: "long" }, ...metrics.map(({ column: _, ...rest }) => rest)],
  weight: countMetric,
  queryGranularity,
});
