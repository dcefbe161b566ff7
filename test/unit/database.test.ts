import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { schemaDiff } from "../../scripts/schema-diff";
import { lockDirectory } from "../../src/service/db/lock";
import { tempDir } from "../support/database";

async function longDir() {
  const { dir, remove } = await tempDir();
  onTestFinished(remove);
  return join(dir, "a-path-that-is-longer-than-a-socket-may-be-".repeat(4));
}

test("the migrations build the schema", async () => {
  expect(await schemaDiff()).toBeNull();
});

test("of many that lock a directory at once, no two succeed", async () => {
  const dir = await longDir();
  for (let round = 0; round < 20; round++) {
    const held = (await Promise.allSettled([1, 2, 3].map(() => lockDirectory(dir)))).flatMap(
      ({ value }) => value ?? [],
    );
    expect(held.length).toBeLessThan(2);
    await held[0]?.();
  }
  await (await lockDirectory(dir))();
});

test("a lock holds while its process is busy, and ends when that is killed", async () => {
  const dir = await longDir();
  const script = `await (await import("./src/service/db/lock.ts")).lockDirectory(process.argv[1]); console.log("locked"); for (;;);`;
  const holder = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, dir]);
  onTestFinished(() => holder.kill("SIGKILL"));
  await once(holder.stdout, "data");
  await expect(lockDirectory(dir)).rejects.toThrow("Another Henge process is using");
  holder.kill("SIGKILL");
  await once(holder, "exit");
  await (await lockDirectory(dir))();
});
