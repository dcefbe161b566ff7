import { spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axios from "axios";
import { sandboxDown, sandboxUp } from "../../sandbox/sandbox";

/** HENGE_TEST_SANDBOX names a sandbox to use and leave running, which saves its start on each run. */
export default async function setup(project) {
  const kept = process.env.HENGE_TEST_SANDBOX;
  const dir = kept ?? (await mkdtemp(join(tmpdir(), "henge-sandbox-")));
  if (!kept) stopWithThisProcess(dir);
  const urls = await sandboxUp(dir, { progress: console.log, signal: new AbortController().signal });
  // A Coordinator retires replaced segments only once it has been up for 15 minutes. Undo must cope with one that has.
  await axios.post(`${urls.coordinator}/druid/coordinator/v1/config`, { millisToWaitBeforeDeleting: 1 });
  project.provide("sandbox", { dir, urls });
  return async () => {
    if (kept) return;
    await sandboxDown(dir);
    await rm(dir, { recursive: true, force: true });
  };
}

/** Vitest runs no teardown after Ctrl-C. This shell's input closes however this process ends. */
export function stopWithThisProcess(dir) {
  const script = 'read _; [ -d "$1" ] && exec "$0" bin/henge.js sandbox down --dir "$1"';
  const guard = spawn("sh", ["-c", script, process.execPath, dir], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  guard.unref();
  guard.stdin.unref();
}
