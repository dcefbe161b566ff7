import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import getPort, { portNumbers } from "get-port";
import { z } from "zod";

export const loopback = "127.0.0.1";

/**
 * A free port for each name. A sandbox keeps its ports from one start to the next, so that a stored Cluster stays
 * right; `inUse` says that its own processes are holding them now.
 */
export async function portsFor<Name extends string>(
  dir: string,
  names: readonly Name[],
  inUse: boolean,
): Promise<Record<Name, number>> {
  const file = join(dir, "ports.json");
  const ports = existsSync(file)
    ? z.record(z.string(), z.number()).parse(JSON.parse(await readFile(file, "utf8")))
    : {};
  // Below the ephemeral range, where an outgoing connection could take a port before its JVM listens.
  const fresh = portNumbers(20_000 + Math.floor(Math.random() * 10_000), 32_000);
  const candidates = [...fresh];
  for (const name of names) {
    const kept = ports[name];
    if (kept && inUse) continue;
    ports[name] = await getPort({ host: loopback, port: kept ? [kept, ...candidates] : candidates });
  }
  await writeFile(file, JSON.stringify(ports));
  return ports as Record<Name, number>;
}
