import { placeOf } from "../../src/model/dataset";
import { parseManifests } from "../../src/model/manifest";
import { partitionSizeOf } from "../../src/model/path-template";
import { resolve } from "../../src/model/resolve";

/** The settings that a request resolves to, with no database or sampler. */
export function settingsFor({ path = "{yyyy}/{MM}/{dd}", dataset = {}, ingestion = {}, columns = [] } = {}) {
  const [parsedDataset, parsedIngestion] = parseManifests([
    {
      kind: "Dataset",
      name: "clicks",
      locations: [{ connection: "local", path }],
      format: { type: "json" },
      time: { column: "ts", format: "iso" },
      ...dataset,
    },
    {
      kind: "Ingestion",
      name: "clicks",
      dataset: "clicks",
      cluster: "sandbox",
      start: "2026-03-01",
      dimensions: ["country"],
      metrics: [{ name: "revenue", type: "sum", column: "amount" }],
      ...ingestion,
    },
  ]);
  const source = placeOf(parsedDataset);
  const size = partitionSizeOf(path);
  const facts = {
    dataset: parsedDataset,
    source,
    columns,
    zone: source.zone,
    partitionSize: size,
    lateness: 1,
    finest: "none",
    usualPeriod: size,
  };
  return resolve(parsedIngestion, facts, Date.UTC(2027, 0));
}
