import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { sandboxUp } from "../../sandbox/sandbox";
import { bin, henge, installHenge, json, processesWith } from "../support/cli";
import { eventually } from "../support/eventually";
import { rowsAt } from "../support/files";
import { rowsOf } from "../support/henge";
import { sandboxDir } from "../support/own-sandbox";
import { onPath } from "../support/programs";

const jvmsIn = (dir) => processesWith(`-Dhenge.sandbox=${dir}`);

test("says plainly when Java or Maven is missing", async (context) => {
  const dir = await sandboxDir(context);
  const env = { PATH: join(dir, "bin"), XDG_CACHE_HOME: join(dir, "cache") };
  await mkdir(env.PATH);
  expect(await henge(`sandbox up --dir ${dir}`, { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("`java` is not on PATH"),
  });
  await symlink(onPath(["java"]), join(env.PATH, "java"));
  expect(await henge(`sandbox up --dir ${dir}`, { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("`mvn` is not on PATH"),
  });
});

test("leaves no process after Ctrl-C", async (context) => {
  const dir = await sandboxDir(context);
  const up = spawn(process.execPath, [bin, "sandbox", "up", "--dir", dir]);
  await eventually(() => expect(jvmsIn(dir)).toHaveLength(5));
  up.kill("SIGINT");
  const [stderr, [code]] = await Promise.all([text(up.stderr), once(up, "exit")]);
  expect([code, stderr, jvmsIn(dir)]).toEqual([1, expect.stringContaining("Interrupted"), []]);
});

test("leaves no process after a failed start, and names the log", async (context) => {
  const dir = await sandboxDir(context);
  const options = { properties: { "metadata.storage.type": "nonsense" }, progress: () => {}, signal: context.signal };
  await expect(sandboxUp(dir, options)).rejects.toThrow(/did not start. Its log, .*\.log, ends/);
  expect(jvmsIn(dir)).toEqual([]);
});

test("with --forked, loads through a JVM for each task, and `down` ends those too", async (context) => {
  const dir = await sandboxDir(context);
  const urls = await json(`sandbox up --dir ${dir} --forked`);
  expect(Object.keys(urls)).toEqual(["overlord", "coordinator", "broker"]);
  const install = await installHenge({ dir, urls });
  context.onTestFinished(install.stop);
  const s = install.scenario({ ingestion: { maxRejectedRows: 1 } });
  await s.write("2026/03/01", [...rowsAt("2026-03-01", 5), "junk"]);
  expect(await s.approve()).toMatchObject({ rejectedRows: 1, periods: [{ state: "loaded", rows: 5 }] });

  await s.write("2026/03/01", rowsAt("2026-03-01", 6));
  const tasks = () => processesWith(dir).filter((line) => line.includes("internal peon"));
  await eventually(() => expect(tasks()).toHaveLength(1));
  expect((await json(`sandbox down --dir ${dir}`)).stopped).toHaveLength(5);
  expect([...jvmsIn(dir), ...tasks()]).toEqual([]);
  expect(rowsOf(await s.status())).toEqual([5]);
});
