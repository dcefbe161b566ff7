import { omit, uniq } from "es-toolkit";
import type { Column } from "./column";
import type { DatasetManifest, Folders, ValueType } from "./dataset";
import { whyUnderivable } from "./derive";
import { digest } from "./digest";
import { invalid, type Problem } from "./errors";
import type { IngestionManifest } from "./ingestion";
import { resolveTiming, type Timing } from "./resolve-timing";
import { countMetric, type Dimension, type Metric, type Settings, type Upstream } from "./settings";
import { suggest } from "./words";

/** What is known of a dataset when an ingestion of it is requested. */
export interface Facts extends Timing {
  dataset: DatasetManifest;
  source: Folders | Upstream;
  /** From Druid's sampler. Empty while there is nothing to sample. */
  columns: Column[];
  /** The approved revision. What it learned of the columns outlives the files that it sampled. */
  running?: Settings;
}

/** Pins a request: fills in every default and checks it against its dataset. Problems are relative to the manifest. */
export function resolve(manifest: IngestionManifest, facts: Facts, now: number): Settings {
  const { dataset, source, columns, running } = facts;
  const declared = [...Object.keys(dataset.columns ?? {}), ...(dataset.optionalColumns ?? [])];
  const knownColumns = uniq([
    ...columns.map(({ name }) => name),
    ...declared,
    ...(source.kind === "folders" ? (running?.knownColumns ?? []) : []),
  ]);
  const requireColumn = (column: string, path: Problem["path"]) => {
    if (columns.length === 0 || knownColumns.includes(column)) return;
    const advice = {
      json: " If it is only rare, list it under the dataset's optionalColumns.",
      csv: " The header must be the first line, and the dataset's delimiter the file's.",
    };
    const next = source.kind === "folders" ? advice[source.format.type] : "";
    throw invalid(path, `Dataset ${dataset.name} has no column "${column}". ${suggest(column, knownColumns)}${next}`);
  };

  if (source.kind === "folders" && "column" in source.time) requireColumn(source.time.column, ["dataset"]);
  if (source.kind === "folders" && "from" in source.time && source.format.type === "csv" && knownColumns.length === 0) {
    throw invalid(["dataset"], `Dataset ${dataset.name} has no file to sample yet. Write one, or declare its columns.`);
  }
  const dimensions = (manifest.dimensions ?? []).map((typed, index) => {
    const { name, column = name, type } = typeof typed === "string" ? { name: typed } : typed;
    requireColumn(column, ["dimensions", index]);
    requirePlain(facts, column, ["dimensions", index]);
    // Text loses nothing, whatever the sample did not show: a leading zero, a fraction, a letter.
    return { name, column, type: type ?? declaredType(facts, column) ?? "string" };
  });
  const metrics = (manifest.metrics ?? []).flatMap((metric, index) => {
    if (metric.column) requireColumn(metric.column, ["metrics", index, "column"]);
    const isBuiltIn = metric.name === countMetric && metric.type === "count" && !metric.column;
    return isBuiltIn ? [] : resolveMetric(metric, facts, ["metrics", index]);
  });
  const filter = manifest.filter ?? [];
  for (const [index, { column }] of filter.entries()) {
    requireColumn(column, ["filter", index, "column"]);
    requirePlain(facts, column, ["filter", index, "column"]);
  }

  const timing = resolveTiming(manifest, facts, now);
  const rows = {
    dimensions,
    metrics,
    filter,
    rollup: manifest.rollup ?? true,
    queryGranularity: timing.queryGranularity,
  };
  requireDistinctNames(rows, source);
  return {
    ...timing,
    ...rows,
    datasource: manifest.datasource ?? manifest.name,
    source,
    maxRejectedRows: manifest.maxRejectedRows ?? 0,
    knownColumns,
    optionalColumns: [
      ...(dataset.optionalColumns ?? []),
      ...(columns.length === 0 ? (running?.optionalColumns ?? []) : []),
      ...columns.filter(({ sparse }) => sparse).map(({ name }) => name),
    ],
    shape: digest([rows, source.kind === "folders" ? omit(source, ["ready"]) : source.datasource]),
  };
}

function declaredType({ dataset, source }: Facts, column: string): ValueType | undefined {
  if (source.kind === "folders") return new Map(Object.entries(dataset.columns ?? {})).get(column);
  const { dimensions, metrics } = source.stored;
  return dimensions.find(({ name }) => name === column)?.type ?? metrics.find(({ name }) => name === column)?.valueType;
}

function requirePlain({ source, columns }: Facts, column: string, path: Problem["path"]): void {
  if (source.kind === "druid" && source.stored.metrics.some(({ name }) => name === column)) {
    throw invalid(path, `${column} is a metric of ${source.datasource}, already rolled up. Use it in a metric.`);
  }
  if (columns.some(({ name, type }) => name === column && type === "nested")) {
    throw invalid(path, `${column} holds lists or objects. Choose a column of single values.`);
  }
}

function resolveMetric(typed: Omit<Metric, "valueType">, facts: Facts, path: Problem["path"]): Metric {
  const metric = typed.type === "distinct" ? { ...typed, sketch: typed.sketch ?? "hll" } : typed;
  const { type, column } = metric;
  if (!column) return { ...metric, valueType: "long" };
  const why = facts.source.kind === "druid" && whyUnderivable(facts.source.stored, metric);
  if (why) throw invalid([...path, "type"], `${metric.name} cannot be derived: ${why}.`);
  if (type === "count") return { ...metric, valueType: "long" };
  if (type === "distinct") return { ...metric, valueType: "string" };
  if (type === "quantiles") return { ...metric, valueType: "double" };

  const declared = declaredType(facts, column);
  // A sample of whole numbers proves nothing about the next row, so only a declared long is kept as one.
  if (type !== "first" && type !== "last") return { ...metric, valueType: declared === "long" ? "long" : "double" };
  const earlier = facts.running?.metrics.find((each) => each.type === type && each.column === column);
  if (!declared && earlier) return { ...metric, valueType: earlier.valueType };
  const sampled = facts.columns.find(({ name }) => name === column)?.type ?? "unknown";
  if (!declared && sampled === "unknown") {
    throw invalid(
      [...path, "column"],
      `No sample shows whether ${column} is text or a number. Declare it under the dataset's columns.`,
    );
  }
  return { ...metric, valueType: declared ?? (sampled === "long" || sampled === "double" ? "double" : "string") };
}

function requireDistinctNames(
  { dimensions, metrics, filter }: Pick<Settings, "dimensions" | "metrics" | "filter">,
  source: Folders | Upstream,
): void {
  const taken = new Set([countMetric]);
  const claim =
    (key: string) =>
    ({ name }: Dimension | Metric, index: number) => {
      const owner = name === countMetric ? "the built-in count of source rows" : "another dimension or metric";
      if (taken.has(name)) throw invalid([key, index], `"${name}" is taken by ${owner}. Give this one another name.`);
      taken.add(name);
    };
  dimensions.forEach(claim("dimensions"));
  metrics.forEach(claim("metrics"));

  // Druid renames in place, which would hide the column of that name from everything else that reads it.
  const time = source.kind === "folders" && "column" in source.time ? [source.time] : [];
  const read = new Set([...time, ...dimensions, ...metrics, ...filter].map(({ column }) => column));
  const hiding = dimensions.findIndex(({ name, column }) => name !== column && read.has(name));
  if (hiding >= 0) {
    throw invalid(
      ["dimensions", hiding],
      `"${dimensions[hiding]?.name}" is also a column that this ingestion reads. Give the dimension another name.`,
    );
  }
}
