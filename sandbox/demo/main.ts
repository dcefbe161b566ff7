import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { init, serve } from "../../src/api/serve";
import { note, sections, table } from "../../src/cli/output";
import { stopSignal } from "../../src/cli/signals";
import { HengeError, messageOf } from "../../src/model/errors";
import { lockDirectory } from "../../src/service/db/lock";
import { requireJava } from "../java";
import { loopback } from "../ports";
import { sandboxDown, sandboxUp } from "../sandbox";
import { hourMs, writeNextHour } from "./clicks";
import { writeFlights } from "./flights";
import { memberEmail, seed } from "./seed";

const adminEmail = "admin@example.com";
const dir = resolve(process.argv[2] ?? ".demo");
const [sandboxDir, dataDir] = [join(dir, "sandbox"), join(dir, "henge")];
const root = join(sandboxDir, "data");
const signal = stopSignal();

/** The feed starts two days behind and gains an hour this often, so that there is something to watch. */
const feedEveryMs = 20_000;

/** Each demo starts afresh, in a folder that is known to be a demo's. */
async function clear(): Promise<void> {
  const mark = join(dir, "is-a-demo");
  if (!existsSync(mark) && [sandboxDir, dataDir].some(existsSync)) {
    throw new HengeError("conflict", `${dir} holds data that is not a demo's. Name another folder.`);
  }
  await writeFile(mark, "");
  await sandboxDown(sandboxDir);
  for (const folder of [sandboxDir, dataDir]) await rm(folder, { recursive: true, force: true });
  await mkdir(root, { recursive: true });
}

async function run(): Promise<void> {
  const clicksStart = new Date(Date.now() - 72 * hourMs).toISOString().slice(0, 10);
  const since = Date.parse(clicksStart);
  note("Writing three million flights as daily files, and starting Druid.");
  // Both are awaited even if one fails, so that nothing is still starting when it is stopped.
  const started = await Promise.allSettled([sandboxUp(sandboxDir, { progress: note, signal }), writeFlights(root)]);
  for (const result of started) if (result.status === "rejected") throw result.reason;
  for (let hour = 0; hour < 24; hour++) await writeNextHour(root, since);

  note("Starting Henge.");
  const admin = await init({ dataDir }, adminEmail);
  const { url, close } = await serve(
    { dataDir },
    { host: loopback, port: await getPort({ host: loopback, port: 4700 }) },
  );
  try {
    const member = await seed(url, admin.apiKey, join(sandboxDir, "sandbox.yaml"), clicksStart);
    const signIns = [
      ["admin", adminEmail, admin.password],
      ["member", memberEmail, member.password],
    ];
    const cli = `For \`npx henge\`, as the admin:\n  export HENGE_URL=${url} HENGE_API_KEY=${admin.apiKey}`;
    const welcome = sections(
      `Henge is at ${url}`,
      table(["ROLE", "EMAIL", "PASSWORD"], signIns),
      cli,
      "Ctrl-C stops everything.",
    );
    process.stdout.write(`\n${welcome}\n`);
    while (await sleep(feedEveryMs, true, { signal }).catch(() => false)) await writeNextHour(root, since);
  } finally {
    await close();
  }
}

try {
  requireJava();
  await lockDirectory(dir).catch(() => {
    throw new HengeError("conflict", `A demo is already running in ${dir}. Stop it first.`);
  });
  await clear();
  await run().finally(() => sandboxDown(sandboxDir));
} catch (error) {
  note(messageOf(error));
  process.exitCode = 1;
}
// Next.js keeps timers of its own.
process.exit();
