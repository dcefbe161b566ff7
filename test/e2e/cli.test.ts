import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { stringify } from "yaml";
import { henge, installHenge, json } from "../support/cli";
import { rowsAt } from "../support/files";

let install;
beforeAll(async () => {
  install = await installHenge(inject("sandbox"));
});
afterAll(() => install.stop());

const yamlOf = (...manifests) => manifests.map((manifest) => stringify(manifest)).join("---\n");

describe.concurrent("the command line", () => {
  test("takes a file from request to rows, and on to backfill, reindex and undo", async () => {
    const { admin, member } = install.as;
    const s = install.scenario({ ingestion: { end: "2026-03-03" } });
    const { name } = s;
    const file = join(install.dir, `${name}.yaml`);
    await s.write("2026/03/01", rowsAt("2026-03-01", 2000));
    await writeFile(file, yamlOf(s.dataset, s.ingestion));

    expect((await henge(`apply -f ${file} --dry-run`, member)).stdout).toContain("nothing was changed");
    expect(await json(`apply -f ${file}`, member)).toMatchObject([
      { action: "created" },
      { action: "requested", revision: 1 },
    ]);
    expect(await json(`preview ${name}`, member)).toMatchObject({
      problems: [],
      estimate: { sampledRows: 500 },
      spec: { type: "index_parallel" },
    });
    expect((await henge("requests", admin)).stdout).toContain(`${name}, revision 1, from member@example.com`);
    await json(`withdraw ${name}`, member);
    await json(`apply -f ${file}`, member);
    await json(`reject ${name} --revision 2`, { ...admin, more: ["--reason", "Keep hours only"] });
    expect((await henge(`status ${name}`, member)).stdout).toContain("rejected by admin@example.com: Keep hours only");

    const printed = (await henge(`get ingestion ${name}`, member)).stdout;
    await json("apply -f -", { ...member, input: `${printed}queryGranularity: hour\n` });
    expect((await henge(`approve ${name} --revision 3`, member)).code).toBe(1);
    await json(`approve ${name} --revision 3`, admin);
    const status = await json(`sync ${name} --wait`, member);
    expect(status).toMatchObject({ name, state: "active", revision: 3, rejectedRows: 0, unplacedRows: 0 });
    expect(status.periods).toEqual([
      {
        start: "2026-03-01T00:00:00.000Z",
        end: "2026-03-02T00:00:00.000Z",
        state: "loaded",
        rows: 2000,
        run: expect.any(String),
      },
      {
        start: "2026-03-02T00:00:00.000Z",
        end: "2026-03-03T00:00:00.000Z",
        state: "waiting",
        reason: `${s.folder("2026/03/02")} does not exist yet`,
      },
    ]);
    expect((await henge(`status ${name}`, member)).stdout).toContain(
      "2,000 rows read = 2,000 loaded + 0 filtered + 0 rejected + 0 unplaced",
    );

    const range = `${name} --from 2026-03-01 --to 2026-03-03`;
    expect(await henge(`backfill ${range} --all`, member)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Add --yes"),
    });
    expect((await henge(`backfill ${range} --all --dry-run`, member)).stdout).toContain(
      "1 period with 2,000 rows will be replaced",
    );
    expect(await s.runs("load")).toHaveLength(1);
    expect((await henge(`backfill ${range} --all --yes --wait`, member)).code).toBe(2);
    expect(await json(`cancel ${name}`, member)).toEqual({ periods: 1 });

    await s.approve({ dimensions: [], queryGranularity: "day" });
    const [reindexed] = (await json(`reindex ${name} --from 2026-03-01 --to 2026-03-02 --yes --wait`, member)).periods;
    expect((await json(`runs ${name}`, member))[0]).toMatchObject({
      id: reindexed.run,
      kind: "reindex",
      state: "succeeded",
    });
    expect((await json(`undo ${reindexed.run} --yes --wait`, member)).periods[0]).toMatchObject({
      state: "held",
      rows: 2000,
    });

    for (const verb of ["pause", "resume", "retire"]) await json(`${verb} ${name}`, member);
    await json(`delete ingestion ${name} --yes`, member);
    expect((await json("audit --limit 1000", admin)).find(({ subject }) => subject.endsWith(name))).toMatchObject({
      action: "delete",
    });
    expect(await s.totals()).toEqual({ "2026-03-01": [2000, 2000] });
  });

  test("a failed period gives exit code 1, and shows its rows with their control characters disarmed", async () => {
    const s = install.scenario();
    await s.approve();
    await s.write("2026/03/01", ["\u001b[2Jnot json"]);
    const { code, stdout } = await henge(`sync ${s.name} --partition 2026-03-01 --wait`, install.as.member);
    expect([code, stdout.includes("[2Jnot json"), stdout.includes("\u001b")]).toEqual([1, true, false]);
    expect((await henge(`status ${s.name} --period 2026-03-01`, install.as.member)).stdout).toContain(
      "line 1 cannot be parsed",
    );
  });

  test("a backfill straight after a rewrite waits for the count, and shows the emptying before it is confirmed", async () => {
    const s = install.scenario({ ingestion: { segmentGranularity: "hour", end: "2026-03-01T02:00" } });
    await s.write("2026/03/01", [...rowsAt("2026-03-01T00", 4), ...rowsAt("2026-03-01T01", 6)]);
    await s.approve();
    await s.write("2026/03/01", rowsAt("2026-03-01T01", 7));
    const { code, stderr } = await henge(
      `backfill ${s.name} --from 2026-03-01 --to 2026-03-01T02:00 --yes --wait`,
      install.as.member,
    );
    expect([code, stderr]).toEqual([0, expect.stringContaining("1 period with 4 rows will be emptied")]);
    expect(await s.totals()).toEqual({ "2026-03-01": [7, 7] });
  });

  test("a problem that only the server can see is still traced to its line", async () => {
    const s = install.scenario({ ingestion: { cluster: "sandbx" } });
    const { code, stdout, stderr } = await henge("apply -f - --json", {
      ...install.as.member,
      input: yamlOf(s.dataset, s.ingestion),
    });
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toBe(
      'stdin:15: cluster: There is no cluster "sandbx" that you can see. Did you mean "sandbox"?\nNothing was applied.\n',
    );
  });

  test.each([
    ["statsu x", {}, "Did you mean status?"],
    ["get datset", {}, 'Did you mean "Dataset"?'],
    ["status nothing", {}, 'There is no ingestion "nothing"'],
    ["approve x --revision one", {}, "Give a whole number"],
    ["apply -f nowhere.yaml", {}, "it does not exist"],
    ["user add nobody --role member", {}, "Give an email address"],
    ["requests", { HENGE_URL: "" }, "Set HENGE_URL"],
    ["requests", { HENGE_URL: "http://127.0.0.1:1" }, "Nothing answers at"],
    ["requests", { HENGE_API_KEY: "wrong" }, "your API key is not valid"],
  ])("`henge %s` with %j says what is wrong", async (line, env, expected) => {
    const { code, stdout, stderr } = await henge(line, { env: { ...install.as.admin.env, ...env } });
    expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining(expected)]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test("a second process on the data directory is refused, and the first goes on", async () => {
    for (const line of ["serve --port 0", "init --admin other@example.com"]) {
      expect(await henge(`${line} --data-dir ${install.dir}`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("Another Henge process is using"),
      });
    }
    expect((await fetch(`${install.url}/healthz`)).status).toBe(200);
  });

  test("there is no way in before `init`, and no second first admin after it", async () => {
    const dir = join(install.dir, "other");
    expect((await henge(`serve --port 0 --data-dir ${dir}`)).stderr).toContain("First run: henge init");
    const { password } = await json(`init --admin a@example.com --data-dir ${dir}`);
    expect(password).not.toBe(install.people.admin.password);
    expect((await henge(`init --admin b@example.com --data-dir ${dir}`)).stderr).toContain(
      "already has its first admin",
    );
  });
});
