import { setTimeout as sleep } from "node:timers/promises";
import { groupBy, mapValues, sumBy } from "es-toolkit";
import { expect, inject, onTestFinished, test } from "vitest";
import { stop } from "../../sandbox/processes";
import { sandboxUp } from "../../sandbox/sandbox";
import { randomFrom } from "../simulation/random";
import { installHenge } from "../support/cli";
import { eventually } from "../support/eventually";
import { rowsAt } from "../support/files";

/** `npm run chaos` is the long version. */
const [kills, overlordKills] = (process.env.HENGE_CHAOS ?? "10,1").split(",").map(Number);
const hours = 48;
const hourAt = (n) => new Date(Date.UTC(2026, 2, 1, n)).toISOString().slice(0, 13);

test(`${kills} kills of Henge and ${overlordKills} of the Overlord leave every period exact`, {
  timeout: 300_000 + kills * 20_000,
}, async () => {
  const sandbox = inject("sandbox");
  const install = await installHenge(sandbox);
  onTestFinished(install.stop);
  const random = randomFrom(1);
  const s = install.scenario({ path: "{yyyy}-{MM}-{dd}T{HH}", ingestion: { end: hourAt(hours) } });
  const written = [];
  const write = (n) => {
    const amount = random.int(1, 1000);
    written[n] = [
      ...rowsAt(hourAt(n), random.int(1500, 2500), { amount }),
      ...rowsAt(hourAt(Math.max(0, n - 1)), random.int(1, 20), { amount }),
    ];
    return s.write(hourAt(n), written[n]);
  };
  for (let n = 0; n < hours; n++) await write(n);
  await s.request();
  await install.admin.requests.approve.mutate({ name: s.name, revision: 1 });

  const hit = {};
  const overlordRounds = Array.from({ length: overlordKills }, (_, n) =>
    Math.floor(((n + 0.5) * kills) / overlordKills),
  );
  const openRuns = async () => (await s.runs()).filter(({ endedAt }) => !endedAt);
  for (let round = 0; round < kills; round++) {
    // There is always work under way: a rewrite with late rows, and a backfill over part of the range.
    const [rewritten, from] = [random.int(0, hours - 1), random.int(0, hours - 12)];
    await write(rewritten);
    const ordered = install.member.ingestions.order
      .mutate({ name: s.name, kind: "backfill", from: hourAt(from), to: hourAt(from + 12), all: true })
      .catch(() => {});
    const synced = install.member.ingestions.sync
      .mutate({ name: s.name, partition: hourAt(rewritten) })
      .catch(() => {});

    if (overlordRounds.includes(round)) {
      await eventually(async () => expect((await openRuns()).length).toBeGreaterThan(0));
      expect(await stop(sandbox.dir, "coordinator")).toBe(true);
      await sandboxUp(sandbox.dir, { progress: () => {}, signal: new AbortController().signal });
    }
    await sleep(random.int(0, 1500));
    for (const { kind, state } of await openRuns()) hit[`${kind} ${state}`] = (hit[`${kind} ${state}`] ?? 0) + 1;
    await install.kill("SIGKILL");
    await Promise.all([ordered, synced]);
    await install.start();
  }

  await eventually(async () => expect((await s.sync()).counts).toEqual({ loaded: hours }));
  const truth = mapValues(
    groupBy(written.flat(), ({ ts }) => ts.slice(0, 13)),
    (rows) => [rows.length, sumBy(rows, ({ amount }) => amount)],
  );
  expect(await s.totals("hour")).toEqual(truth);
  expect(await s.status()).toMatchObject({ readRows: written.flat().length, loadedRows: written.flat().length });

  // One task for each load that was recorded, and none besides.
  const loads = await s.runs("load");
  expect((await install.druid.tasks(s.name)).map(({ id }) => id).sort()).toEqual(loads.map(({ id }) => id).sort());
  expect(sumBy(Object.values(hit), (times) => times)).toBeGreaterThan(kills / 2);
  console.log(
    "Runs open at a kill:",
    hit,
    "Loads:",
    mapValues(
      groupBy(loads, ({ state }) => state),
      ({ length }) => length,
    ),
  );
});
