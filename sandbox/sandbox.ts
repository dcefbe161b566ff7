import { existsSync } from "node:fs";
import { mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { type DruidOptions, druidJvms, druidPortNames } from "./druid/jvms";
import { jarsFor } from "./jars";
import { requireJava } from "./java";
import { loopback, portsFor } from "./ports";
import { launch, launchedNames, runningPid, type Starting, stop, untilAnswering } from "./processes";

export interface SandboxUrls {
  overlord: string;
  coordinator: string;
  broker: string;
}

/** Starts whatever is not running yet, and returns when all of it answers. On failure it stops what it started. */
export async function sandboxUp(folder: string, options: DruidOptions & Starting): Promise<SandboxUrls> {
  requireJava();
  await mkdir(join(folder, "data"), { recursive: true });
  const dir = await realpath(folder);
  const jars = await jarsFor("druid", options);
  const partlyUp = launchedNames(dir).some((name) => runningPid(dir, name));
  // It holds only which processes are alive, and would name dead ones until their sessions lapse.
  if (!partlyUp) await rm(join(dir, "var", "zookeeper"), { recursive: true, force: true });
  const ports = await portsFor(dir, druidPortNames, partlyUp);
  const jvms = await druidJvms(dir, jars, ports, options);
  const missing = jvms.filter((jvm) => !runningPid(dir, jvm.name));

  try {
    if (missing.length > 0) options.progress("Starting Druid. This takes about half a minute.");
    for (const jvm of missing) launch(dir, jvm);
    await untilAnswering(dir, jvms, options);
  } catch (error) {
    for (const jvm of missing) await stop(dir, jvm.name);
    options.signal.throwIfAborted();
    throw error;
  }

  const coordinator = `http://${loopback}:${ports.coordinator}`;
  const urls = { overlord: coordinator, coordinator, broker: `http://${loopback}:${ports.broker}` };
  const manifests = [
    { kind: "Cluster", name: "sandbox", ...urls },
    { kind: "Connection", name: "local", type: "local", root: join(dir, "data") },
  ];
  await writeFile(join(dir, "sandbox.yaml"), manifests.map((manifest) => stringify(manifest)).join("---\n"));
  return urls;
}

/** Returns the names of the processes that it stopped. Their data stays. */
export async function sandboxDown(folder: string): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const dir = await realpath(folder);
  const stopped: string[] = [];
  for (const name of launchedNames(dir)) if (await stop(dir, name)) stopped.push(name);
  return stopped;
}
