import { isEqual } from "es-toolkit";
import { isCoarser } from "./calendar";
import { type Metric, type Settings, type Stored, storedBy } from "./settings";

/** Why a metric cannot be computed from a stored column, if it cannot. */
export function whyUnderivable(
  stored: Stored,
  { type, column, sketch }: Omit<Metric, "valueType">,
): string | undefined {
  const metric = stored.metrics.find(({ name }) => name === column);
  if (metric) {
    const combines = metric.type === type ? metric.sketch === sketch : metric.type === "count" && type === "sum";
    const kind = metric.sketch ? `${metric.type} (${metric.sketch})` : metric.type;
    return combines ? undefined : `${column} is stored as a ${kind}, so only a ${kind} can be made from it`;
  }
  if (type === "first" || type === "last")
    return `the ${type} ${column} needs each row's exact time, which is not stored`;
  if (type === "quantiles" && stored.weight)
    return `quantiles of ${column} need every source row, and rows are stored rolled up`;
  return undefined;
}

/** The settings that rebuild rows stored under `old` in the shape of `next`, or the reason that none can. */
export function reindexSettings(old: Settings, next: Settings): Settings | { refused: string } {
  const refuse = (why: string) => ({ refused: `${why}, so it needs a backfill` });
  const timeOf = ({ source }: Settings) => (source.kind === "folders" ? source.time : null);
  if (!isEqual(timeOf(old), timeOf(next))) return refuse("the time is now read differently");
  if (!isEqual(old.filter, next.filter)) return refuse("the filter has changed");
  if (isCoarser(old.queryGranularity, next.queryGranularity))
    return refuse(`time is stored only to the ${old.queryGranularity}`);
  if (old.rollup && !next.rollup) return refuse("rows are stored rolled up");

  const stored = storedBy(old);
  const dimensions = [];
  for (const dimension of next.dimensions) {
    const source = old.dimensions.find(({ column, type }) => column === dimension.column && type === dimension.type);
    if (!source) return refuse(`${dimension.column} is not stored as a ${dimension.type} dimension`);
    dimensions.push({ ...dimension, column: source.name });
  }

  const metrics = [];
  for (const metric of next.metrics) {
    const same = old.metrics.find((each) => isEqual({ ...each, name: metric.name }, metric));
    if (same || !metric.column) {
      metrics.push({ ...metric, column: same?.name });
      continue;
    }
    const source = old.dimensions.find(({ column, type }) => column === metric.column && readsAs(type, metric));
    if (!source) return refuse(`${metric.name} reads ${metric.column}, and that column is gone from the stored rows`);
    const why = whyUnderivable(stored, { ...metric, column: source.name });
    if (why) return refuse(why);
    metrics.push({ ...metric, column: source.name });
  }
  return { ...next, source: { kind: "druid", datasource: next.datasource, stored }, dimensions, metrics, filter: [] };
}

/** Whether a dimension of this type holds just what the metric would read from the source, and nothing it would reject. */
const readsAs = (type: Metric["valueType"], metric: Metric): boolean =>
  metric.type === "count" || type === metric.valueType || (type === "long" && metric.valueType === "double");
