import { z } from "zod";
import type { Row } from "../model/column";
import { HengeError } from "../model/errors";
import { type Call, OV } from "./http";

const row = z.record(z.string(), z.unknown());
const sample = z.object({
  data: z.array(
    z.object({
      input: row.nullish(),
      parsed: row.nullish(),
      unparseable: z.boolean().nullish(),
      error: z.string().nullish(),
    }),
  ),
});

export interface Sampled {
  /** As read. */
  input: Row | null;
  /** As it would be stored. Null if it was filtered out, or rolled up into an earlier row. */
  parsed: Row | null;
  error: string | null;
}

export function sampler(call: Call) {
  return {
    /** The Overlord reads the first rows with the same code that a task would. */
    async sample({ dataSchema, io }: { dataSchema: object; io: object }, numRows: number): Promise<Sampled[]> {
      const spec = { dataSchema, ioConfig: { type: "index", ...io } };
      const reply = await call("overlord", `${OV}/sampler`, {
        type: "index",
        spec,
        samplerConfig: { numRows, timeoutMs: 20_000 },
      });
      if (reply.status === 400) throw new HengeError("invalid", reply.error());
      return reply.as(sample).data.map(({ input, parsed, unparseable, error }) => ({
        input: input ?? null,
        parsed: parsed ?? null,
        error: unparseable ? (error ?? "The line cannot be parsed") : null,
      }));
    },
  };
}
