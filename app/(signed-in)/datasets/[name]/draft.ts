import type { IngestionManifest, MetricType } from "../../../../src/model/ingestion";
import type { Outputs } from "../../../_lib/api";

export type Dataset = Outputs["catalog"]["dataset"];

/** The form edits the manifest itself, so that what it has no field for survives an edit. */
export type Draft = IngestionManifest;

export function newDraft({ manifest, clusters, newest, period, ingestions }: Dataset): Draft {
  const base = manifest.name.toLowerCase().replace(/[^a-z0-9]+/g, "_");
  const isTaken = (name: string) =>
    name === manifest.name && !manifest.format ? true : ingestions.some((each) => each.name === name);
  let name = base;
  for (let suffix = 2; isTaken(name); suffix++) name = `${base}_${suffix}`;
  const day = newest ?? new Date().toISOString().slice(0, 10);
  return {
    kind: "Ingestion",
    name,
    dataset: manifest.name,
    cluster: clusters[0] ?? "",
    start: period === "month" ? `${day.slice(0, 7)}-01` : day,
  };
}

const columnOf = (dimension: NonNullable<Draft["dimensions"]>[number]) =>
  typeof dimension === "string" ? dimension : (dimension.column ?? dimension.name);

export const isDimension = ({ dimensions = [] }: Draft, column: string): boolean =>
  dimensions.some((each) => columnOf(each) === column);

export const toggleDimension = (draft: Draft, column: string): Draft => ({
  ...draft,
  dimensions: isDimension(draft, column)
    ? draft.dimensions?.filter((each) => columnOf(each) !== column)
    : [...(draft.dimensions ?? []), column],
});

export const hasMetric = ({ metrics = [] }: Draft, column: string, type: MetricType): boolean =>
  metrics.some((each) => each.column === column && each.type === type);

export const toggleMetric = (draft: Draft, column: string, type: MetricType): Draft => ({
  ...draft,
  metrics: hasMetric(draft, column, type)
    ? draft.metrics?.filter((each) => each.column !== column || each.type !== type)
    : [...(draft.metrics ?? []), { name: `${column}_${type}`, type, column }],
});
