import { createTask } from "node-cron";
import type { Logger } from "pino";
import { openStates } from "../../model/run";
import type { Database } from "../db/database";
import { clusterOf } from "../db/json";
import { passOpener } from "./open-pass";
import { watcher } from "./watch";
import { type Worker, workerFor } from "./worker";

export interface Poller {
  worker(ingestionId: string): Worker;
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** Sweeps on a schedule. Everything else only wakes a worker early, so a lost wake-up costs one second. */
export function createPoller({ db, vacuum }: Database, log: Logger): Poller {
  const { openPass, clusterFor } = passOpener(db);
  const workers = new Map<string, Worker>();
  const underWay = new Set<Promise<unknown>>();

  function worker(id: string): Worker {
    const found = workers.get(id) ?? workerFor(() => openPass(id), watcher(db, id), log.child({ ingestion: id }));
    workers.set(id, found);
    return found;
  }

  async function sweep() {
    const ingestions = await db.ingestion.findMany({
      where: { OR: [{ state: { in: ["active", "paused"] } }, { runs: { some: { state: { in: openStates } } } }] },
      select: { id: true },
    });
    for (const { id } of ingestions) worker(id).wake();
  }

  const clustersInUse = async () =>
    (
      await db.cluster.findMany({ where: { ingestions: { some: { state: { in: ["active", "paused", "retired"] } } } } })
    ).map((row) => clusterFor(clusterOf(row)));

  const schedule: [when: string, job: () => Promise<unknown>][] = [
    ["* * * * * *", sweep],
    ["*/2 * * * * *", async () => Promise.all((await clustersInUse()).map((cluster) => cluster.probe()))],
    ["17 3 * * *", async () => Promise.all((await clustersInUse()).map((cluster) => cluster.sweepScratch(Date.now())))],
    ["*/10 * * * *", vacuum],
  ];
  // A tick that a long query made late is made up for by the next, so node-cron's warning would be noise.
  const tasks = schedule.map(([when, job]) =>
    createTask(
      when,
      () => {
        const done = job().catch((error: unknown) => log.error({ err: error }, "A sweep failed"));
        underWay.add(done);
        void done.then(() => underWay.delete(done));
      },
      { suppressMissedWarning: true },
    ),
  );

  return {
    worker,
    async start() {
      for (const task of tasks) await task.start();
    },
    async stop() {
      for (const task of tasks) await task.destroy();
      await Promise.all(underWay);
      await Promise.all([...workers.values()].map((each) => each.stop()));
    },
  };
}
