import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { inject } from "vitest";

export const unique = (prefix) => `${prefix}_${randomBytes(3).toString("hex")}`;

export async function tempDir() {
  const dir = await mkdtemp(join(tmpdir(), "henge-test-"));
  return { dir, remove: () => rm(dir, { recursive: true, force: true }) };
}

/** A new database: on the PostgreSQL server if this run has one, and embedded otherwise. */
export async function newDatabase() {
  const { dir, remove } = await tempDir();
  const server = inject("postgres");
  if (!server) return { dataDir: dir, remove };
  const name = unique("test");
  const client = new pg.Client(`${server}/postgres`);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`);
  await client.end();
  return { dataDir: dir, databaseUrl: `${server}/${name}`, remove };
}
