import { spawn, spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HengeError } from "../src/model/errors";

export interface Starting {
  progress(message: string): void;
  signal: AbortSignal;
}

/** One JVM of the sandbox. */
export interface Jvm {
  name: string;
  args: string[];
  answers(): Promise<boolean>;
}

const pidFile = (dir: string, name: string) => join(dir, "pids", name);
const logFile = (dir: string, name: string) => join(dir, "logs", `${name}.log`);

/** On every JVM's command line, so that a process id which the system has reused is never signalled. */
const mark = (dir: string, name: string) => `-Dhenge.sandbox=${join(dir, name)}`;

export function runningPid(dir: string, name: string): number | undefined {
  if (!existsSync(pidFile(dir, name))) return undefined;
  const pid = readFileSync(pidFile(dir, name), "utf8");
  const { stdout } = spawnSync("ps", ["-ww", "-o", "args=", "-p", pid], { encoding: "utf8" });
  return stdout.includes(mark(dir, name)) ? Number(pid) : undefined;
}

export function launch(dir: string, { name, args }: Jvm): void {
  for (const folder of ["pids", "logs"]) mkdirSync(join(dir, folder), { recursive: true });
  const log = openSync(logFile(dir, name), "w");
  // A process group of its own outlives this command, and lets `stop` reach the tasks that it forks.
  const child = spawn("java", [mark(dir, name), ...args], { cwd: dir, detached: true, stdio: ["ignore", log, log] });
  writeFileSync(pidFile(dir, name), String(child.pid));
  closeSync(log);
  child.unref();
}

const startLimitMs = 240_000;

/** Fails as soon as any of them exits, since the others would wait for it in vain. */
export async function untilAnswering(dir: string, jvms: Jvm[], { progress, signal }: Starting): Promise<void> {
  const deadline = Date.now() + startLimitMs;
  const silent = new Set(jvms);
  while (silent.size > 0) {
    for (const jvm of silent) {
      if (await jvm.answers()) {
        silent.delete(jvm);
        progress(`${jvm.name} is up (${jvms.length - silent.size} of ${jvms.length})`);
      } else if (!runningPid(dir, jvm.name) || Date.now() > deadline) {
        const log = logFile(dir, jvm.name);
        const tail = readFileSync(log, "utf8").trimEnd().split("\n").slice(-5).join("\n");
        throw new HengeError("unavailable", `The sandbox's ${jvm.name} did not start. Its log, ${log}, ends:\n${tail}`);
      }
    }
    if (silent.size > 0) await sleep(500, undefined, { signal });
  }
}

/** Kills outright: Druid and ZooKeeper are built to recover from that, and their orderly exit can hang. */
export async function stop(dir: string, name: string): Promise<boolean> {
  const pid = runningPid(dir, name);
  if (pid) process.kill(-pid, "SIGKILL");
  while (runningPid(dir, name)) await sleep(50);
  rmSync(pidFile(dir, name), { force: true });
  return pid !== undefined;
}

export const launchedNames = (dir: string): string[] =>
  existsSync(join(dir, "pids")) ? readdirSync(join(dir, "pids")) : [];
