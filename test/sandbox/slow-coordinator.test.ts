import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sandboxUp } from "../../sandbox/sandbox";
import { installHenge } from "../support/cli";
import { rowsAt } from "../support/files";
import { sandboxDir } from "../support/own-sandbox";

/** Druid's defaults, which the sandbox shortens. */
const periods = [
  "coordinator.period",
  "manager.segments.pollDuration",
  "manager.rules.pollDuration",
  "segment.handoff.pollDuration",
  "sql.planner.metadataRefreshPeriod",
];

test("with the Coordinator's one-minute periods nothing turns green early, times out or is resubmitted", {
  timeout: 600_000,
}, async (context) => {
  const dir = await sandboxDir(context);
  const properties = Object.fromEntries(periods.map((name) => [name, "PT1M"]));
  const install = await installHenge({
    dir,
    urls: await sandboxUp(dir, { properties, progress: () => {}, signal: context.signal }),
  });
  context.onTestFinished(install.stop);
  const s = install.scenario();
  await s.write("2026/03/01", rowsAt("2026-03-01", 50));
  await s.request();
  await install.admin.requests.approve.mutate({ name: s.name, revision: 1 });

  const reasons = new Set();
  for (let [period] = (await s.status()).periods; period.state !== "loaded"; [period] = (await s.status()).periods) {
    expect(period.state).toMatch(/queued|running/);
    reasons.add(period.reason);
    await sleep(100);
  }
  expect(await install.druid.sql(`SELECT SUM("count") n FROM ${s.name}`)).toEqual([{ n: 50 }]);
  expect([...reasons]).toContain("Published, loading: waiting for Druid to serve the rows");

  const runs = await s.runs();
  expect(runs.map(({ kind, state }) => `${kind} ${state}`)).toEqual(["load succeeded", "census succeeded"]);
  expect(await install.druid.tasks(s.name)).toHaveLength(1);
  // Else the periods were not in force, and this would have shown nothing.
  expect(Date.parse(runs[0].endedAt) - Date.parse(runs[0].startedAt)).toBeGreaterThan(30_000);
});
