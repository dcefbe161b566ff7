import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { PrismaPg } from "@prisma/adapter-pg";
import { runner } from "node-pg-migrate";
import pg from "pg";
import { type Prisma, PrismaClient } from "../../generated/prisma/client";
import { HengeError, messageOf } from "../../model/errors";
import { packageRoot } from "../../package-root";
import { lockDirectory } from "./lock";

export type Db = PrismaClient;
export type Tx = Prisma.TransactionClient;

export interface Database {
  db: Db;
  /** PGlite has no autovacuum. Does nothing on a server, which has. */
  vacuum(): Promise<void>;
  close(): Promise<void>;
}

export interface Whereabouts {
  dataDir: string;
  /** A PostgreSQL server, in place of the database embedded in `dataDir`. */
  databaseUrl?: string;
}

/** Opens the database and brings its schema up to date. */
export async function openDatabase({ dataDir, databaseUrl }: Whereabouts): Promise<Database> {
  const { pool, release } = databaseUrl ? onServer(databaseUrl) : await embedded(dataDir);
  const close = async () => {
    await pool.end();
    await release();
  };
  await migrate(pool).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  // PGlite has one connection, so a transaction may wait for every other query.
  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 60_000, timeout: 120_000 },
  });
  return {
    db,
    vacuum: async () => {
      if (!databaseUrl) await pool.query("VACUUM ANALYZE");
    },
    close: () => db.$disconnect().then(close),
  };
}

function onServer(connectionString: string) {
  // In any other zone, Prisma stores times shifted by the offset.
  const pool = new pg.Pool({ connectionString, options: "-c TimeZone=UTC", connectionTimeoutMillis: 30_000 });
  // An idle connection that the server drops is replaced on next use. Unheard, the event would end the process.
  pool.on("error", () => {});
  return { pool, release: async () => {} };
}

async function embedded(dataDir: string) {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(dataDir);
  const [{ PGlite }, { createPgConfig }] = await Promise.all([
    import("@electric-sql/pglite"),
    import("@electric-sql/pglite/node-postgres"),
  ]);
  await mkdir(join(dataDir, "db"), { recursive: true, mode: 0o700 });
  const lite = await PGlite.create(join(dataDir, "db"));
  await lite.exec("SET TimeZone = 'UTC'");
  const config = createPgConfig(lite);
  // Prisma passes type parsers where PGlite 0.6.4 expects parameter types. Without this the first write throws.
  const parse = config.connection.parse.bind(config.connection);
  config.connection.parse = (query) => parse({ ...query, types: undefined });
  const pool = new pg.Pool({ ...config, max: 1, idleTimeoutMillis: 0 });
  return { pool, release: () => lite.close().then(unlock) };
}

async function migrate(pool: pg.Pool): Promise<void> {
  const dbClient = await pool.connect().catch((error: unknown) => {
    throw new HengeError(
      "unavailable",
      `Henge cannot connect to PostgreSQL (${messageOf(error)}). Check DATABASE_URL.`,
    );
  });
  try {
    await runner({
      dbClient,
      dir: join(packageRoot, "prisma", "migrations"),
      direction: "up",
      migrationsTable: "_migrations",
      singleTransaction: true,
      advisoryLockMode: "wait",
      log: () => {},
    });
  } finally {
    dbClient.release();
  }
}
