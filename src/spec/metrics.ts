import { countMetric, type Metric, type Settings } from "../model/settings";
import { identifier, transform } from "./expression";
import { asType, isBlank, raw } from "./values";
import { isStoredMetric } from "./verdict";

/** Druid cuts a first or last text at this many bytes. Its default is 1,024. */
const maxStringBytes = 16_384;

/** `merging` reads what the same aggregator has stored, in place of raw values. */
function aggregatorOf({ name, type, valueType, sketch }: Metric, fieldName: string, merging: boolean) {
  const named = { name, fieldName };
  switch (type) {
    case "count":
      return { type: "longSum", ...named };
    case "sum":
    case "min":
    case "max":
    case "first":
    case "last": {
      const kind = `${valueType}${type.charAt(0).toUpperCase()}${type.slice(1)}`;
      return valueType === "string" ? { type: kind, ...named, maxStringBytes } : { type: kind, ...named };
    }
    case "distinct":
      if (sketch === "theta") return { type: "thetaSketch", ...named };
      return { type: merging ? "HLLSketchMerge" : "HLLSketchBuild", ...named };
    case "quantiles":
      return { type: "quantilesDoublesSketch", ...named };
  }
}

/** How many source rows one row of input stands for. */
export const weightOfRow = ({ source }: Settings): string =>
  source.kind === "druid" && source.stored.weight ? `nvl(${identifier(source.stored.weight)}, 0)` : "1";

function inputOf(settings: Settings, { type, column, valueType }: Metric): string {
  const weight = weightOfRow(settings);
  if (!column) return weight;
  const value = raw(settings, column);
  if (type === "count") return `if(${isBlank(value)}, 0, ${weight})`;
  return type === "sum" && weight !== "1" ? `${asType(value, valueType)} * ${weight}` : asType(value, valueType);
}

/** The aggregators of a revision, `count` first, and the transforms that feed them. */
export function metricsOf(settings: Settings) {
  const transforms: ReturnType<typeof transform>[] = [];
  const metrics: Metric[] = [{ name: countMetric, type: "count", valueType: "long" }, ...settings.metrics];
  const aggregators = metrics.map((metric, index) => {
    if (metric.column && isStoredMetric(settings, metric.column)) return aggregatorOf(metric, metric.column, true);
    const input = inputOf(settings, metric);
    if (input === "1") return { type: "count", name: metric.name };
    transforms.push(transform(`__metric_${index}`, input));
    return aggregatorOf(metric, `__metric_${index}`, false);
  });
  return { aggregators, transforms };
}
