import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandboxDown } from "../../sandbox/sandbox";
import { json, processesWith } from "../support/cli";
import { directly } from "../support/druid";
import { eventually } from "../support/eventually";
import { sandboxDir } from "../support/own-sandbox";

test("the demo loads January, loads all the flights once approved, keeps its feed arriving, and leaves nothing running", async (context) => {
  const dir = await sandboxDir(context);
  const demo = spawn(process.execPath, ["--import", "tsx", "sandbox/demo/main.ts", dir], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  context.onTestFinished(() => demo.kill("SIGKILL") && sandboxDown(join(dir, "sandbox")));
  const welcome = String((await Promise.race([once(demo.stdout, "data"), once(demo, "exit")]))[0]);
  const [, HENGE_URL, HENGE_API_KEY] = /HENGE_URL=(\S+) HENGE_API_KEY=(\S+)/.exec(welcome);
  const admin = { env: { HENGE_URL, HENGE_API_KEY } };
  const [, email, password] = /member +(\S+) +(\S+)/.exec(welcome);
  const signIn = {
    method: "POST",
    headers: { "content-type": "application/json", origin: HENGE_URL },
    body: JSON.stringify({ email, password }),
  };
  expect((await fetch(`${HENGE_URL}/api/auth/sign-in/email`, signIn)).status).toBe(200);

  const druid = directly(await json("get cluster sandbox", admin));
  const totalsOf = async (name) =>
    (await druid.sql(`SELECT SUM("count") flights, SUM(distance) distance, SUM(delay) delay FROM ${name}`))[0];
  await json("sync flights_january --wait", admin);
  expect(await totalsOf("flights_january")).toMatchObject({ flights: 508_239, distance: 369_781_288 });

  expect(await json("requests", admin)).toMatchObject([{ name: "flights", requestedBy: email }]);
  await json("approve flights --revision 1", admin);
  expect(await json("sync flights --wait", admin)).toMatchObject({
    loadedRows: 3_000_000,
    unplacedRows: 0,
    counts: { loaded: 182 },
  });
  expect(await totalsOf("flights")).toEqual({ flights: 3_000_000, distance: 2_194_861_208, delay: 20_003_603 });
  await eventually(async () => expect((await json("status ad_clicks", admin)).counts.loaded).toBeGreaterThan(24));

  demo.kill("SIGINT");
  expect(await once(demo, "exit")).toEqual([0, null]);
  expect(processesWith(`-Dhenge.sandbox=${dir}`)).toEqual([]);
});
