import { randomBytes } from "node:crypto";
import type { Logger } from "pino";
import { type Db, openDatabase, type Whereabouts } from "./db/database";
import type { Actor } from "./people/actor";
import { createPoller, type Poller } from "./poller/poller";

export interface Henge {
  db: Db;
  poller: Poller;
  log: Logger;
  /** Signs session cookies. */
  secret: string;
  close(): Promise<void>;
}

/** What every operation is given. */
export interface Context {
  db: Db;
  poller: Poller;
  actor: Actor;
}

/** The poller does not sweep until it is started. */
export async function openHenge(whereabouts: Whereabouts, log: Logger): Promise<Henge> {
  const database = await openDatabase(whereabouts);
  const { db } = database;
  await db.install.createMany({ data: { secret: randomBytes(32).toString("hex") }, skipDuplicates: true });
  const { secret } = await db.install.findFirstOrThrow();
  const poller = createPoller(database, log);
  return { db, poller, log, secret, close: () => poller.stop().then(database.close) };
}
