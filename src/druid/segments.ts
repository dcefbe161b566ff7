import { z } from "zod";
import type { Rule } from "../model/retention";
import type { Segment, ServedSegment } from "../model/segment";
import { intervalOf, merge, type Span } from "../model/span";
import { type Call, CO, interval, OV } from "./http";

const segment = z
  .object({
    identifier: z.string(),
    interval,
    version: z.string(),
    size: z.number(),
    shardSpec: z.object({ type: z.string(), partitionNum: z.number().default(0) }),
    lastCompactionState: z.unknown().optional(),
  })
  .transform(
    ({ identifier, interval, version, size, shardSpec, lastCompactionState }): Segment => ({
      ...interval,
      id: identifier,
      version,
      partition: shardSpec.partitionNum,
      size,
      tombstone: shardSpec.type === "tombstone",
      compacted: !!lastCompactionState,
    }),
  );

const candidate = z.object({
  interval,
  version: z.string(),
  partitionNumber: z.number(),
  locations: z.array(z.unknown()),
});

const rule = z.object({
  type: z.string(),
  period: z.string().optional(),
  interval: interval.optional(),
  includeFuture: z.boolean().optional(),
  tieredReplicants: z.record(z.string(), z.number()).optional(),
});

export const intervalsOf = (spans: readonly Span[]): string[] => merge(spans).map(intervalOf);

export function segments(call: Call) {
  const metadata = (datasource: string) => `${CO}/metadata/datasources/${encodeURIComponent(datasource)}`;
  return {
    /** Read from the metadata store itself, so never stale. Includes segments that newer ones hide. */
    async usedSegments(datasource: string, spans: readonly Span[]): Promise<Segment[]> {
      if (spans.length === 0) return [];
      return (await call("coordinator", `${metadata(datasource)}/segments?full`, intervalsOf(spans))).as(
        z.array(segment),
      );
    },

    /** The segments that the Broker would answer a query from. */
    async servedSegments(dataSource: string, spans: readonly Span[]): Promise<ServedSegment[]> {
      const query = { queryType: "timeseries", dataSource, intervals: intervalsOf(spans), granularity: "all" };
      return (await call("broker", "/druid/v2/candidates", query))
        .as(z.array(candidate))
        .flatMap(({ interval, version, partitionNumber, locations }) =>
          locations.length > 0 ? { ...interval, version, partition: partitionNumber } : [],
        );
    },

    /**
     * The ids of the segments inside `span` that are unused and that no kill task has deleted. Asking after one segment
     * will not do: that answers from a cache, and finds nothing in a datasource that has no used segment.
     */
    async unusedSegmentIds(datasource: string, span: Span): Promise<string[]> {
      const reply = await call(
        "coordinator",
        `${metadata(datasource)}/unusedSegments?interval=${intervalOf(span).replace("/", "_")}`,
      );
      return reply.as(z.array(z.object({ dataSegment: segment }))).map(({ dataSegment }) => dataSegment.id);
    },

    async mark(datasource: string, segmentIds: string[], as: "Used" | "Unused"): Promise<void> {
      if (segmentIds.length === 0) return;
      const reply = await call("overlord", `${OV}/datasources/${encodeURIComponent(datasource)}/mark${as}`, {
        segmentIds,
      });
      reply.as(z.object({ numChangedSegments: z.number() }));
    },

    /** The datasource's own rules, then the cluster's. */
    async rules(datasource: string): Promise<Rule[]> {
      const reply = await call("coordinator", `${CO}/rules/${encodeURIComponent(datasource)}?full`);
      return reply.as(z.array(rule));
    },
  };
}
