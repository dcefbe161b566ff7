import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import getPort from "get-port";
import { expect } from "vitest";
import { clientOf } from "../../src/cli/client";
import { tempDir } from "./database";
import { directly } from "./druid";
import { scenario } from "./henge";

export const bin = join(import.meta.dirname, "../../bin/henge.js");

/** Runs the built command. `line` is split at spaces; `more` are passed as they are. */
export const henge = (line, { more = [], env = {}, input } = {}) =>
  new Promise((resolve) => {
    const options = { env: { ...process.env, DATABASE_URL: "", ...env } };
    const child = execFile(process.execPath, [bin, ...line.split(" "), ...more], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end(input);
  });

export async function json(line, options) {
  const { code, stdout, stderr } = await henge(`${line} --json`, options);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The command lines of the running processes that mention `text`. */
export const processesWith = (text) =>
  spawnSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" })
    .stdout.split("\n")
    .filter((line) => line.includes(text));

/** Sets up a Henge as the manual says to, as a process of its own, with an admin and a member. */
export async function installHenge({ dir: sandboxDir, urls }) {
  const { dir, remove } = await tempDir();
  const port = await getPort({ host: "127.0.0.1" });
  const url = `http://127.0.0.1:${port}`;
  const envOf = ({ apiKey }) => ({ HENGE_URL: url, HENGE_API_KEY: apiKey });
  let server;
  let log = "";

  async function start() {
    server = spawn(process.execPath, [bin, "serve", "--data-dir", dir, "--port", port, "--json"], {
      env: { ...process.env, DATABASE_URL: "" },
    });
    server.stderr.on("data", (chunk) => {
      log += chunk;
    });
    const [line] = await Promise.race([
      once(createInterface(server.stdout), "line"),
      once(server, "exit").then(() => [log]),
    ]);
    expect(line).toBe(JSON.stringify({ url }));
  }
  async function kill(signal) {
    server.kill(signal);
    return (await once(server, "exit"))[0];
  }

  const admin = { email: "admin@example.com", ...(await json(`init --data-dir ${dir} --admin admin@example.com`)) };
  await start();
  await json(`apply -f ${sandboxDir}/sandbox.yaml`, { env: envOf(admin) });
  const member = {
    email: "member@example.com",
    ...(await json("user add member@example.com --role member --team ads", { env: envOf(admin) })),
  };
  const world = {
    root: join(sandboxDir, "data"),
    druid: directly(urls),
    admin: clientOf(url, admin.apiKey),
    member: clientOf(url, member.apiKey),
  };
  return {
    ...world,
    dir,
    url,
    people: { admin, member },
    as: { admin: { env: envOf(admin) }, member: { env: envOf(member) } },
    scenario: (options) => scenario(world, options),
    start,
    kill,
    async stop() {
      expect(await kill("SIGTERM")).toBe(0);
      await remove();
      expect(log).not.toContain('"level":50');
    },
  };
}
