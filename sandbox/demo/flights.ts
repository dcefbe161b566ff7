import { existsSync } from "node:fs";
import { appendFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { groupBy } from "es-toolkit";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { packageRoot } from "../../src/package-root";

const parquetFile = join(packageRoot, "node_modules", "vega-datasets", "data", "flights-3m.parquet");

export const flightsDataset = {
  kind: "Dataset",
  name: "flights",
  description:
    "Three million US flights from January to June 2001, with their delay in minutes and distance in miles. " +
    "From the US Bureau of Transportation Statistics, by way of vega-datasets.",
  locations: [{ connection: "local", path: "flights/{yyyy}/{MM}/{dd}" }],
  format: { type: "csv" },
  time: { column: "date", format: "iso" },
};

/** Writes the flights as one CSV file a day, below `root`. Does nothing if they are there. */
export async function writeFlights(root: string): Promise<void> {
  const target = join(root, "flights");
  if (existsSync(target)) return;
  const partial = join(root, "_flights");
  await rm(partial, { recursive: true, force: true });

  const file = await asyncBufferFromFile(parquetFile);
  const metadata = await parquetMetadataAsync(file);
  let rowStart = 0;
  for (const { num_rows } of metadata.row_groups) {
    const rowEnd = rowStart + Number(num_rows);
    const flights = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
    const lines = flights.map(
      ({ date, delay, distance, origin, destination }) =>
        `${date.toISOString().slice(0, 16)},${delay},${distance},${origin},${destination}\n`,
    );
    const days = Object.entries(groupBy(lines, (line) => line.slice(0, 10)));
    for (const [day, rows] of days) {
      const folder = join(partial, ...day.split("-"));
      if (await mkdir(folder, { recursive: true }))
        await writeFile(join(folder, "part-0.csv"), "date,delay,distance,origin,destination\n");
      await appendFile(join(folder, "part-0.csv"), rows.join(""));
      await writeFile(join(folder, "_SUCCESS"), "");
    }
    rowStart = rowEnd;
  }
  await rename(partial, target);
}
