import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { HengeError, systemCodeOf } from "../../model/errors";

/**
 * PGlite lets two processes open one directory, and then loses rows. Each process listens on a socket of its own
 * there, and goes on only if no other answers. A socket dies with its process, so a crash leaves no stale lock, and
 * it answers even while that process is busy.
 */
export async function lockDirectory(dataDir: string): Promise<() => Promise<void>> {
  const locks = resolve(dataDir, "locks");
  await mkdir(locks, { recursive: true });
  const own = randomBytes(6).toString("hex");
  // A socket's path may be only about 100 bytes long.
  const shortcut = join(tmpdir(), `henge-${own}`);
  await symlink(locks, shortcut);
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async () => {
    server.close();
    await rm(join(locks, own), { force: true });
  };

  try {
    await once(server.listen(join(shortcut, own)), "listening");
    for (const other of (await readdir(locks)).filter((name) => name !== own)) {
      if (await answers(join(shortcut, other))) {
        throw new HengeError(
          "conflict",
          `Another Henge process is using ${resolve(dataDir)}. Stop it first, or use another --data-dir.`,
        );
      }
      await rm(join(locks, other), { force: true });
    }
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  } finally {
    await rm(shortcut);
  }
}

const answers = (path: string) =>
  new Promise<boolean>((resolve) => {
    connect(path, () => resolve(true))
      .on("error", (error) => resolve(!["ECONNREFUSED", "ENOENT"].includes(systemCodeOf(error) ?? "")))
      .end();
  });
