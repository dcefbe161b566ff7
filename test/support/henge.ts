import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pino } from "pino";
import { afterAll, beforeAll, expect, inject } from "vitest";
import { listen } from "../../src/api/server";
import { clientOf } from "../../src/cli/client";
import { openHenge } from "../../src/service/henge";
import { addFirstAdmin } from "../../src/service/people/add-user";
import { newDatabase, unique } from "./database";
import { directly } from "./druid";
import { eventually } from "./eventually";
import { writePartition } from "./files";

/** A Henge for one test file, with its poller running and its API on a real port, but no pages. */
export function useHenge() {
  const { dir, urls } = inject("sandbox");
  const world = {
    root: join(dir, "data"),
    urls,
    druid: directly(urls),
    scenario: (options) => scenario(world, options),
  };
  const errors = [];
  let stop = async () => {};

  beforeAll(async () => {
    const database = await newDatabase();
    const henge = await openHenge(database, pino({ level: "error" }, { write: (line) => errors.push(line) }));
    const { apiKey, password } = await addFirstAdmin(henge.db, "admin@example.com");
    const server = await listen(henge, { host: "127.0.0.1", port: 0 }, (_request, response) =>
      response.writeHead(404).end(),
    );
    await henge.poller.start();
    stop = () => server.close().then(henge.close).then(database.remove);

    const admin = clientOf(server.url, apiKey);
    const addUser = async (role, team) =>
      clientOf(
        server.url,
        (await admin.people.add.mutate({ email: `${unique(role)}@example.com`, role, team })).apiKey,
      );
    Object.assign(world, {
      database,
      db: henge.db,
      url: server.url,
      password,
      admin,
      addUser,
      member: await addUser("member", "ads"),
    });
    await put(
      admin,
      { kind: "Cluster", name: "sandbox", ...urls },
      { kind: "Connection", name: "local", type: "local", root: world.root },
    );
  });
  afterAll(async () => {
    await stop();
    expect(errors).toEqual([]);
  });
  return world;
}

export const put = (client, ...manifests) => client.catalog.put.mutate({ manifests });

export const manifestsFor = (
  name,
  { dataset = {}, ingestion = {}, path = "{yyyy}/{MM}/{dd}", connection = "local" } = {},
) => [
  {
    kind: "Dataset",
    name,
    locations: [{ connection, path: `${name}/${path}` }],
    format: { type: "json" },
    time: { column: "ts", format: "iso" },
    ...dataset,
  },
  {
    kind: "Ingestion",
    name,
    dataset: name,
    cluster: "sandbox",
    start: "2026-03-01",
    end: "2026-03-02",
    dimensions: ["country"],
    metrics: [{ name: "revenue", type: "sum", column: "amount" }],
    ...ingestion,
  },
];

/** A dataset and an ingestion of it under one new name, requested by the member and approved by the admin. */
export function scenario({ root, admin, member, druid }, options = {}) {
  const name = unique("t");
  const [dataset, ingestion] = manifestsFor(name, options);
  const folder = (partition) => join(root, name, partition);
  const self = {
    name,
    dataset,
    ingestion,
    folder,
    write: (partition, content, how) => writePartition(folder(partition), content, how),
    remove: (partition) => rm(folder(partition), { recursive: true }),
    request: async (changes = {}, datasetChanges = {}) =>
      (await put(member, { ...dataset, ...datasetChanges }, { ...ingestion, ...changes })).at(-1),
    status: () => member.ingestions.status.query({ name }),
    runs: (kind) =>
      member.ingestions.runs
        .query({ name, limit: 1000 })
        .then((runs) => runs.filter((run) => !kind || run.kind === kind)),
    totals: (granularity) => druid.totals(name, granularity),

    async approve(changes, datasetChanges) {
      const { revision } = await self.request(changes, datasetChanges);
      await admin.requests.approve.mutate({ name, revision });
      return self.rest();
    },
    /** Waits until nothing is queued or running. */
    async rest() {
      await eventually(async () => expect((await self.status()).busy).toBe(false));
      const status = await self.status();
      const { readRows, loadedRows, filteredRows, rejectedRows, unplacedRows, pendingRows } = status;
      expect(loadedRows + filteredRows + rejectedRows + unplacedRows + pendingRows).toBe(readRows);
      return status;
    },
    async sync() {
      await member.ingestions.sync.mutate({ name });
      return self.rest();
    },
    preview: (kind, from, to, more) => member.ingestions.order.mutate({ name, kind, from, to, ...more, dryRun: true }),
    /** Previews an order, and confirms what the preview showed. */
    async order(kind, from, to, more) {
      const { token } = await self.preview(kind, from, to, more);
      await member.ingestions.order.mutate({ name, kind, from, to, confirm: token, ...more });
      return self.rest();
    },
    async undo(run) {
      await member.ingestions.undo.mutate({ run });
      return self.rest();
    },
  };
  return self;
}

export const statesOf = ({ periods }) => periods.map(({ state }) => state);
export const rowsOf = ({ periods }) => periods.map(({ rows }) => rows);
