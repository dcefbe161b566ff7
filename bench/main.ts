import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { median } from "es-toolkit";
import { flightsDataset, writeFlights } from "../sandbox/demo/flights";
import { sandboxDown, sandboxUp } from "../sandbox/sandbox";
import { init, serve } from "../src/api/serve";
import { type Api, clientOf } from "../src/cli/client";
import { note, table } from "../src/cli/output";
import { stopSignal } from "../src/cli/signals";
import { packageRoot } from "../src/package-root";

const dir = await mkdtemp(join(tmpdir(), "henge-bench-"));
const root = join(dir, "data");
const signal = stopSignal();
const figures: [string, string][] = [];
const hourAt = (n: number) => new Date(Date.UTC(2026, 2, 1, n)).toISOString().slice(0, 13);

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure(name: string, times: number, once: (attempt: number) => Promise<number>): Promise<void> {
  const results: number[] = [];
  for (let attempt = 0; attempt < times; attempt++) results.push(await once(attempt));
  figures.push([name, `${(median(results) / 1000).toFixed(2)} s`]);
}

async function until(test: () => Promise<boolean>): Promise<void> {
  while (!(await test())) await sleep(20, undefined, { signal });
}

async function writeHour(n: number): Promise<() => Promise<void>> {
  const folder = join(root, "clicks", hourAt(n));
  const row = (index: number) => ({
    ts: `${hourAt(n)}:${String(index % 60).padStart(2, "0")}:00Z`,
    country: `c${index % 37}`,
    amount: index / 100,
  });
  await mkdir(folder, { recursive: true });
  await writeFile(
    join(folder, "part-0.json"),
    Array.from({ length: 2000 }, (_, index) => `${JSON.stringify(row(index))}\n`).join(""),
  );
  return () => writeFile(join(folder, "_SUCCESS"), "");
}

async function run(api: Api, env: NodeJS.ProcessEnv): Promise<void> {
  const loaded = (name: string, periods: number) =>
    until(async () => (await api.ingestions.status.query({ name, newest: 0 })).counts.loaded === periods);
  const approvalToQueryable = async (name: string, settings: object, periods: number) => {
    await api.catalog.put.mutate({ manifests: [{ kind: "Ingestion", name, cluster: "sandbox", ...settings }] });
    return timed(() => api.requests.approve.mutate({ name, revision: 1 }).then(() => loaded(name, periods)));
  };
  const retire = (name: string) => api.ingestions.setState.mutate({ name, verb: "retire" });
  const status = (name: string) =>
    timed(() => promisify(execFile)(process.execPath, [join(packageRoot, "bin", "henge.js"), "status", name], { env }));
  const sum = (column: string) => ({ name: column, type: "sum", column });

  const clicks = { dataset: "clicks", start: "2026-03-01", dimensions: ["country"], metrics: [sum("amount")] };
  for (let n = 0; n < 48; n++) await (await writeHour(n))();
  await measure("48 hours of 2,000 rows, approval to queryable", 5, (n) =>
    approvalToQueryable(`small_${n}`, { ...clicks, end: hourAt(48) }, 48).finally(() => retire(`small_${n}`)),
  );

  await measure("The same in a range of three years", 1, () =>
    approvalToQueryable("long", { ...clicks, start: "2024-01-01" }, 48),
  );
  await measure("`henge status` of those three years", 5, () => status("long"));
  await retire("long");

  const name = "live";
  await approvalToQueryable(name, { ...clicks, end: hourAt(72) }, 48);
  await measure("`henge status` of three days", 5, () => status(name));
  const waits: number[] = [];
  await measure("Marker written to rows queryable", 9, async (n) => {
    const mark = await writeHour(48 + n);
    // Out of step with the sweeps, as a producer is.
    await sleep(1000 + (n * 1000) / 9);
    const runs = (await api.ingestions.runs.query({ name })).length;
    return timed(async () => {
      await mark();
      waits.push(
        await timed(() =>
          until(async () =>
            (await api.ingestions.runs.query({ name })).slice(0, -runs).some(({ state }) => state !== "recorded"),
          ),
        ),
      );
      await loaded(name, 49 + n);
    });
  });
  await measure("Marker written to its census submitted", waits.length, async (n) => waits[n] ?? Number.NaN);

  await writeFlights(root);
  const flights = {
    dataset: "flights",
    start: "2001-01-01",
    end: "2001-07-02",
    dimensions: ["origin", "destination"],
    metrics: [sum("distance"), sum("delay")],
    queryGranularity: "hour",
  };
  await measure("3 million flights, approval to queryable", 1, () => approvalToQueryable("flights", flights, 182));
}

try {
  const urls = await sandboxUp(dir, { progress: note, signal });
  const dataDir = join(dir, "henge");
  const { apiKey } = await init({ dataDir }, "admin@example.com");
  const { url, close } = await serve({ dataDir }, { host: "127.0.0.1", port: 0 });
  const api = clientOf(url, apiKey);
  const clicks = {
    ...flightsDataset,
    name: "clicks",
    locations: [{ connection: "local", path: "clicks/{yyyy}-{MM}-{dd}T{HH}" }],
    format: { type: "json" },
    time: { column: "ts", format: "iso" },
  };
  await api.catalog.put.mutate({
    manifests: [
      { kind: "Cluster", name: "sandbox", ...urls },
      { kind: "Connection", name: "local", type: "local", root },
      flightsDataset,
      clicks,
    ],
  });
  await run(api, { ...process.env, HENGE_URL: url, HENGE_API_KEY: apiKey }).finally(close);
  process.stdout.write(`${table(["MEASURE", "MEDIAN"], figures)}\n`);
} finally {
  await sandboxDown(dir);
  await rm(dir, { recursive: true, force: true });
}
// Next.js keeps timers of its own.
process.exit();
