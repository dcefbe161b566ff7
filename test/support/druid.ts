import axios from "axios";
import { expect } from "vitest";
import { unique } from "./database";
import { eventually } from "./eventually";

/** Talks to Druid with none of Henge's code, so that its answers are Druid's own. */
export function directly({ overlord, coordinator, broker }) {
  const http = axios.create({ headers: { Accept: "application/json" }, proxy: false });
  const post = (url, body) =>
    http.post(url, body).then(
      ({ data }) => data,
      (error) => Promise.reject(new Error(`${url}: ${JSON.stringify(error.response?.data ?? error.message)}`)),
    );
  const get = async (url) => (await http.get(url)).data;

  const druid = {
    sql: (query) => post(`${broker}/druid/v2/sql`, { query }),

    /** `{ [period start]: [rows, revenue] }`, natively, so that a datasource with no segments is simply empty. */
    async totals(dataSource, granularity = "day") {
      const aggregations = [
        { type: "longSum", name: "rows", fieldName: "count" },
        { type: "doubleSum", name: "revenue", fieldName: "revenue" },
      ];
      const query = {
        queryType: "timeseries",
        dataSource,
        granularity,
        aggregations,
        intervals: ["1900/2100"],
        context: { skipEmptyBuckets: true },
      };
      const length = granularity === "day" ? 10 : 13;
      return Object.fromEntries(
        (await post(`${broker}/druid/v2`, query)).map(({ timestamp, result }) => [
          timestamp.slice(0, length),
          [result.rows, result.revenue],
        ]),
      );
    },

    tasks: (datasource) => get(`${overlord}/druid/indexer/v1/tasks?datasource=${datasource}`),
    segments: (datasource) =>
      post(`${coordinator}/druid/coordinator/v1/metadata/datasources/${datasource}/segments?full`, ["1900/9000"]),
    markUnused: (datasource, interval, versions) =>
      post(`${overlord}/druid/indexer/v1/datasources/${datasource}/markUnused`, { interval, versions }),
    setRules: (datasource, rules) => post(`${coordinator}/druid/coordinator/v1/rules/${datasource}`, rules),

    async run(task) {
      const id = unique("by_hand");
      await post(`${overlord}/druid/indexer/v1/task`, { ...task, id });
      const status = async () => (await get(`${overlord}/druid/indexer/v1/task/${id}/status`)).status;
      await eventually(async () => expect((await status()).statusCode).not.toBe("RUNNING"));
      expect(await status()).toMatchObject({ statusCode: "SUCCESS" });
    },

    /** Loads rows as someone with a hand-written spec would, and waits until they are served. */
    async write(dataSource, rows) {
      const before = await druid.totals(dataSource);
      await druid.run({
        type: "index_parallel",
        spec: {
          dataSchema: {
            dataSource,
            timestampSpec: { column: "ts" },
            dimensionsSpec: { dimensions: ["country"] },
            metricsSpec: [
              { type: "count", name: "count" },
              { type: "doubleSum", name: "revenue", fieldName: "amount" },
            ],
            granularitySpec: { segmentGranularity: "day", queryGranularity: "hour" },
          },
          ioConfig: {
            type: "index_parallel",
            inputSource: { type: "inline", data: rows.map((row) => JSON.stringify(row)).join("\n") },
            inputFormat: { type: "json" },
          },
        },
      });
      await eventually(async () => expect(await druid.totals(dataSource)).not.toEqual(before));
    },

    async compact(dataSource, interval, segmentGranularity) {
      await druid.run({
        type: "compact",
        dataSource,
        ioConfig: { type: "compact", inputSpec: { type: "interval", interval } },
        granularitySpec: { segmentGranularity },
      });
      const newest = (await druid.segments(dataSource))
        .map(({ version }) => version)
        .sort()
        .at(-1);
      const served = () =>
        post(`${broker}/druid/v2/candidates`, {
          queryType: "timeseries",
          dataSource,
          intervals: [interval],
          granularity: "all",
        });
      await eventually(async () =>
        expect([...new Set((await served()).map(({ version }) => version))]).toEqual([newest]),
      );
    },
  };
  return druid;
}
