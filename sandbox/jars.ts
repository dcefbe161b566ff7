import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { HengeError } from "../src/model/errors";
import { packageRoot } from "../src/package-root";
import type { Starting } from "./processes";

export const cacheDir = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "henge");

/** The folder holding the jars that `sandbox/<service>/pom.xml` names, fetched once per version of that file. */
export async function jarsFor(service: string, { progress, signal }: Starting): Promise<string> {
  const pom = join(packageRoot, "sandbox", service, "pom.xml");
  const digest = createHash("sha256").update(await readFile(pom));
  const jars = join(cacheDir, `${service}-${digest.digest("hex").slice(0, 12)}`);
  if (existsSync(jars)) return jars;

  if (spawnSync("mvn", ["--version"]).status !== 0) {
    throw new HengeError(
      "unavailable",
      "The sandbox fetches its jars with Maven, and `mvn` is not on PATH. " +
        "Install Maven (`apt install maven` or `brew install maven`) and try again.",
    );
  }
  progress(`Fetching the jars of ${service} with Maven. This happens once.`);
  await mkdir(cacheDir, { recursive: true });
  // Renamed when complete, so an interrupted fetch is never taken for a finished one.
  const partial = await mkdtemp(`${jars}-partial-`);
  try {
    await copyDependencies(pom, partial, { progress, signal });
    if (!existsSync(jars)) await rename(partial, jars);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  return jars;
}

async function copyDependencies(pom: string, into: string, { progress, signal }: Starting): Promise<void> {
  const settings = join(packageRoot, "sandbox", "maven-settings.xml");
  const goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", `-DoutputDirectory=${into}`];
  const maven = spawn("mvn", ["--batch-mode", "--global-settings", settings, "--file", pom, ...goal], {
    stdio: ["ignore", "pipe", "ignore"],
    signal,
  });
  const exit = new Promise<number | null>((resolve) => maven.on("error", () => {}).on("close", resolve));
  const errors: string[] = [];
  let fetched = 0;
  for await (const line of createInterface({ input: maven.stdout })) {
    if (line.startsWith("[ERROR]")) errors.push(line);
    if (line.includes("Downloaded from") && ++fetched % 200 === 0) progress(`Fetched ${fetched} files`);
  }
  if ((await exit) === 0) return;
  signal.throwIfAborted();
  throw new HengeError(
    "unavailable",
    `Maven could not fetch the jars. Check that this machine reaches Maven Central.\n${errors[0] ?? ""}`,
  );
}
