import axios, { type AxiosResponse, isAxiosError } from "axios";
import { z } from "zod";
import { type ClusterManifest, type Role, urlsOf } from "../model/cluster";
import { HengeError } from "../model/errors";

/** Druid gave no usable answer. Whether the call took effect is unknown, and nothing may be concluded from it. */
export class DruidUnavailable extends HengeError {
  constructor(message: string) {
    super("unavailable", message);
  }
}

export interface Reply {
  status: number;
  /** The body, checked. Throws unless the call succeeded. */
  as<T>(schema: z.ZodType<T>): T;
  /** Druid's own words for a failure. */
  error(): string;
}

export type Call = (role: Role, path: string, body?: unknown) => Promise<Reply>;

const errorBody = z.object({ errorMessage: z.string().nullish(), error: z.string() });

export function callsTo(cluster: ClusterManifest): Call {
  const http = axios.create({
    timeout: 30_000,
    proxy: false,
    // Exactly this: given axios's default, `markUsed` answers 500 although it took effect.
    headers: { Accept: "application/json" },
    maxBodyLength: Infinity,
    validateStatus: () => true,
  });

  const replyOf = (role: Role, { status, data }: AxiosResponse<unknown>): Reply => {
    const error = () => {
      const body = errorBody.safeParse(data).data;
      return (body?.errorMessage ?? body?.error ?? `HTTP status ${status}`).slice(0, 1000);
    };
    const fail = (what: string) => new DruidUnavailable(`The ${role} of Druid cluster ${cluster.name} ${what}.`);
    return {
      status,
      error,
      as(schema) {
        if (status >= 300) throw fail(`answered: ${error()}`);
        const parsed = schema.safeParse(data);
        if (!parsed.success) throw fail("gave an answer that is not Druid's. Check its URL");
        return parsed.data;
      },
    };
  };

  return async (role, path, body) => {
    let cause = "";
    for (const baseURL of urlsOf(cluster, role)) {
      try {
        const response = await http.request({
          baseURL,
          url: path,
          method: body === undefined ? "GET" : "POST",
          data: body,
        });
        if (response.status !== 503) return replyOf(role, response);
        cause = "it has no leader";
      } catch (error) {
        if (!isAxiosError(error)) throw error;
        cause = error.code === "ECONNABORTED" ? "it did not answer in time" : `no connection to ${baseURL}`;
      }
    }
    throw new DruidUnavailable(`The ${role} of Druid cluster ${cluster.name} is unreachable: ${cause}.`);
  };
}

export const OV = "/druid/indexer/v1";
export const CO = "/druid/coordinator/v1";

export const interval = z.string().transform((text) => {
  const [start = Number.NaN, end = Number.NaN] = text.split("/").map((end) => Date.parse(end));
  // Druid's "eternity" lies beyond the years that JavaScript can read.
  return { start: Number.isNaN(start) ? -8e15 : start, end: Number.isNaN(end) ? 8e15 : end };
});
