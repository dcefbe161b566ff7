import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { chown, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import pg from "pg";
import { onPath, requireProgram } from "./programs";

const debian = "/usr/lib/postgresql";
const find = () =>
  onPath(["initdb"], existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, "bin")) : []) ??
  onPath(["initdb"]);

/** A throwaway PostgreSQL server. Its zone is not UTC, since that once shifted stored times. */
export default async function setup(project) {
  const bin = dirname(requireProgram("PostgreSQL", find, "postgresql", "brew install postgresql"));
  const dir = await mkdtemp(join(tmpdir(), "henge-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  if (user.uid) await chown(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir, stdio: "ignore" };
  execFileSync(join(bin, "initdb"), ["-D", "data", "-U", "henge", "-A", "trust", "-E", "UTF8", "--no-sync"], options);

  const port = await getPort({ host: "127.0.0.1" });
  const settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "timezone=America/New_York"];
  const server = spawn(
    join(bin, "postgres"),
    ["-D", "data", "-p", port, ...settings.flatMap((each) => ["-c", each])],
    options,
  );
  const url = `postgresql://henge@127.0.0.1:${port}`;
  const answers = async () => {
    const client = new pg.Client(`${url}/postgres`);
    return client.connect().then(
      () => client.end().then(() => true),
      () => false,
    );
  };
  while (!(await answers())) {
    if (server.exitCode !== null) throw new Error("PostgreSQL did not start");
    await sleep(100);
  }
  project.provide("postgres", url);

  return async () => {
    server.kill("SIGINT");
    await once(server, "exit");
    await rm(dir, { recursive: true, force: true });
  };
}
