import { z } from "zod";
import { type Granularity, granularities } from "../model/calendar";
import type { ValueType } from "../model/dataset";
import type { MetricType } from "../model/ingestion";
import { countMetric, type Stored } from "../model/settings";
import { allTime, intervalOf } from "../model/span";
import type { Call } from "./http";

const analysis = z.object({
  columns: z.record(z.string(), z.object({ typeSignature: z.string(), hasMultipleValues: z.boolean() })),
  aggregators: z.record(z.string(), z.object({ type: z.string() }).nullable()).nullable(),
  queryGranularity: z.union([z.string(), z.object({ type: z.string(), period: z.string().optional() })]).nullable(),
});

const valueTypes: Record<string, ValueType> = { STRING: "string", LONG: "long", FLOAT: "double", DOUBLE: "double" };
const periods: Record<string, Granularity> = { PT1S: "second", PT1M: "minute", PT1H: "hour", P1D: "day", P1M: "month" };

/** Aggregators that Henge cannot combine are left out, as if the column were not there. */
function metricOf(name: string, aggregator: string): Stored["metrics"] {
  if (aggregator.startsWith("HLLSketch")) return [{ name, type: "distinct", valueType: "string", sketch: "hll" }];
  if (aggregator === "thetaSketch") return [{ name, type: "distinct", valueType: "string", sketch: "theta" }];
  if (aggregator.startsWith("quantilesDoublesSketch")) return [{ name, type: "quantiles", valueType: "double" }];
  const [, kind = "", type] = /^(long|float|double|string)(Sum|Min|Max|First|Last)$/.exec(aggregator) ?? [];
  const valueType = valueTypes[kind.toUpperCase()];
  if (!type || !valueType) return [];
  return [
    {
      name,
      type: name === countMetric && aggregator === "longSum" ? "count" : (type.toLowerCase() as MetricType),
      valueType,
    },
  ];
}

export function describe(call: Call) {
  return {
    /** What a datasource's own segments say that it holds; null if the Broker serves none. */
    async describe(dataSource: string): Promise<Stored | null> {
      const reply = await call("broker", "/druid/v2", {
        queryType: "segmentMetadata",
        dataSource,
        intervals: [intervalOf(allTime)],
        merge: true,
        analysisTypes: ["aggregators", "queryGranularity"],
        aggregatorMergeStrategy: "lenient",
      });
      const [found] = reply.as(z.array(analysis));
      if (!found) return null;
      const aggregators = found.aggregators ?? {};
      const metrics = Object.entries(aggregators).flatMap(([name, each]) => (each ? metricOf(name, each.type) : []));
      const dimensions = Object.entries(found.columns).flatMap(([name, { typeSignature, hasMultipleValues }]) => {
        const type = valueTypes[typeSignature];
        return type && !hasMultipleValues && name !== "__time" && !(name in aggregators) ? { name, type } : [];
      });
      const kept = found.queryGranularity;
      const named =
        typeof kept === "string"
          ? granularities.find((each) => each === kept.toLowerCase())
          : periods[kept?.period ?? ""];
      const weight = metrics.find(({ type }) => type === "count")?.name ?? null;
      return { dimensions, metrics, weight, queryGranularity: named ?? "none" };
    },
  };
}
