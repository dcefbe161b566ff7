import { z } from "zod";
import { granularities, sizes } from "./calendar";
import { valueTypes } from "./dataset";
import { choice, columnName, name, text } from "./scalars";

export const ingestionStates = ["pending", "rejected", "withdrawn", "active", "paused", "retired"] as const;
export type IngestionState = (typeof ingestionStates)[number];

export const metricTypes = ["count", "sum", "min", "max", "first", "last", "distinct", "quantiles"] as const;
export type MetricType = (typeof metricTypes)[number];

const dimension = z.union([
  columnName,
  z.strictObject({ name: columnName, column: columnName.optional(), type: choice(valueTypes).optional() }),
]);

const metric = z
  .strictObject({
    name: columnName,
    type: choice(metricTypes),
    column: columnName.optional(),
    sketch: choice(["hll", "theta"]).optional(),
  })
  .refine(({ type, column }) => type === "count" || column, {
    path: ["column"],
    message: "Name the column that this metric reads.",
  })
  .refine(({ type, sketch }) => type === "distinct" || !sketch, {
    path: ["sketch"],
    message: "Only a distinct metric has a sketch.",
  });

const number = z
  .number()
  .refine((value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER, "A number this large loses digits. Put it in quotes.");
const scalar = z.union([text(1000), number, z.boolean(), z.null()]);
export type Scalar = z.infer<typeof scalar>;

const condition = z
  .strictObject({
    column: columnName,
    op: choice(["=", "!=", "<", "<=", ">", ">=", "in", "not in"]),
    value: z.union([scalar, z.array(scalar).min(1).max(1000)]),
  })
  .superRefine(({ op, value }, context) => {
    const problem = (message: string) => context.addIssue({ code: "custom", path: ["value"], message });
    if (op.endsWith("in") !== Array.isArray(value)) problem('"in" and "not in" take a list, and the others one value.');
    else if (/[<>]/.test(op) && (value === null || typeof value === "boolean"))
      problem(`"${op}" takes a number or text.`);
  });
export type Condition = z.infer<typeof condition>;

/** YAML reads 20260301 as a number. */
const date = z.union([z.string().max(40), z.int().transform(String)]);

export const ingestionManifest = z.strictObject({
  kind: z.literal("Ingestion"),
  name,
  team: name.optional(),
  /** Tells the reviewer what the data is for. */
  description: text(4000).optional(),
  datasource: name.optional(),
  dataset: name,
  cluster: name,
  start: date,
  end: date.optional(),
  dimensions: z.array(dimension).max(500).optional(),
  metrics: z.array(metric).max(500).optional(),
  filter: z.array(condition).max(100).optional(),
  rollup: z.boolean().optional(),
  queryGranularity: choice(granularities).optional(),
  segmentGranularity: choice(sizes).optional(),
  maxRejectedRows: z.int().min(0).optional(),
});
export type IngestionManifest = z.infer<typeof ingestionManifest>;
