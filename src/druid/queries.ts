import { sumBy } from "es-toolkit";
import { z } from "zod";
import type { CensusRow } from "../model/report";
import { countMetric } from "../model/settings";
import { byPeriod, type Span } from "../model/span";
import type { Call } from "./http";
import { intervalsOf } from "./segments";

const sum = z
  .number()
  .nullable()
  .transform((value) => value ?? 0);
const longSum = (name: string) => ({ type: "longSum", name, fieldName: name });
const censusEvent = z.object({ file: z.string(), period: z.number(), outcome: z.string() }).catchall(sum);

export function queries(call: Call) {
  const query = (dataSource: string, spans: readonly Span[], rest: object) =>
    call("broker", "/druid/v2", { dataSource, intervals: intervalsOf(spans), granularity: "all", ...rest });

  return {
    /** The source rows that the Broker returns for each period. It is asked by the hour, since it miscounts some local days. */
    async rowsByPeriod(datasource: string, periods: readonly Span[], timeZone: string): Promise<Map<number, number>> {
      const reply = await query(datasource, periods, {
        queryType: "timeseries",
        granularity: { type: "period", period: "PT1H", timeZone },
        aggregations: [longSum(countMetric), { type: "count", name: "stored" }],
        context: { skipEmptyBuckets: true },
      });
      const result = z.object({ [countMetric]: z.number().nullable(), stored: z.number() });
      const buckets = reply.as(z.array(z.object({ timestamp: z.string(), result })));
      // Rows written by hand may have no count.
      const hours = buckets.map(({ timestamp, result }) => {
        const start = Date.parse(timestamp);
        return { start, end: start + 1, rows: result.count ?? result.stored };
      });
      return new Map([...byPeriod(hours, periods)].map(([start, found]) => [start, sumBy(found, ({ rows }) => rows)]));
    },

    /** SQL learns of a new datasource or column some time after the Broker serves it. */
    async isKnownToSql(datasource: string, columns: string[]): Promise<boolean> {
      const reply = await call("broker", "/druid/v2/sql", {
        query: "SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = 'druid' AND TABLE_NAME = ?",
        parameters: [{ type: "VARCHAR", value: datasource }],
        resultFormat: "array",
      });
      // A Broker with SQL turned off has nobody to disappoint.
      if (reply.status === 404) return true;
      const known = reply.as(z.array(z.tuple([z.string()]))).flat();
      return columns.every((column) => known.includes(column));
    },

    async censusRows(scratch: string, span: Span, columns: number): Promise<CensusRow[]> {
      const present = Array.from({ length: columns }, (_, index) => `present_${index}`);
      const reply = await query(scratch, [span], {
        queryType: "groupBy",
        dimensions: [
          "file",
          { type: "default", dimension: "period", outputName: "period", outputType: "LONG" },
          {
            type: "extraction",
            dimension: "verdict",
            outputName: "outcome",
            extractionFn: { type: "substring", index: 0, length: 1 },
          },
        ],
        aggregations: ["lines", "rows", ...present].map(longSum),
      });
      return reply.as(z.array(z.object({ event: censusEvent }))).map(({ event }) => ({
        file: event.file,
        period: event.period,
        verdict: event.outcome,
        lines: event.lines ?? 0,
        rows: event.rows ?? 0,
        present: present.map((name) => event[name] ?? 0),
      }));
    },

    /** Some of a census's rows from these files whose verdict starts with `prefix`. */
    async censusSamples(scratch: string, span: Span, files: string[], prefix: string, limit: number) {
      const fields = [
        { type: "in", dimension: "file", values: files },
        { type: "like", dimension: "verdict", pattern: `${prefix}%` },
      ];
      const columns = ["file", "verdict", "lines"];
      const reply = await query(scratch, [span], {
        queryType: "scan",
        columns,
        filter: { type: "and", fields },
        limit,
      });
      const event = z.object({ file: z.string(), verdict: z.string(), lines: z.number() });
      return reply.as(z.array(z.object({ events: z.array(event) }))).flatMap(({ events }) => events);
    },
  };
}
