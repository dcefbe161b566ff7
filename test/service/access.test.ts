import { beforeAll, describe, expect, test } from "vitest";
import { appRouter } from "../../src/api/router";
import { clientOf } from "../../src/cli/client";
import { unique } from "../support/database";
import { rowsAt } from "../support/files";
import { put, useHenge } from "../support/henge";

const henge = useHenge();
const procedures = appRouter._def.procedures;

const call = (client, path, input) => {
  const [group, name] = path.split(".");
  return client[group][name][procedures[path]._def.type === "query" ? "query" : "mutate"](input);
};
const codeOf = (promise) =>
  promise.then(
    () => "OK",
    (error) => error.data?.code ?? error,
  );
const newestEntry = () => henge.db.auditEntry.findFirst({ orderBy: { id: "desc" } });

let s;
let outsider;
let run;
beforeAll(async () => {
  await put(henge.admin, { kind: "Connection", name: "ads-only", type: "local", root: henge.root, teams: ["ads"] });
  outsider = await henge.addUser("member", "search");
  s = henge.scenario({ connection: "ads-only" });
  await s.write("2026/03/01", rowsAt("2026-03-01", 3));
  run = (await s.approve()).periods[0].run;
  await s.request({ maxRejectedRows: 1 });
});

describe("permissions", () => {
  const named = () => ({ name: s.name });
  const range = { kind: "backfill", from: "2026-03-01", to: "2026-03-02" };
  /** For each procedure: an input about team ads' things, and what a member of another team gets. */
  const table = {
    "people.me": [() => undefined, "OK"],
    "people.add": [() => ({ email: "x@example.com", role: "admin" }), "FORBIDDEN"],
    "people.audit": [() => ({}), "FORBIDDEN"],
    "catalog.put": [() => ({ manifests: [{ ...s.ingestion, dimensions: [] }] }), "BAD_REQUEST"],
    "catalog.get": [() => ({ kind: "Ingestion", ...named() }), "NOT_FOUND"],
    "catalog.delete": [() => ({ kind: "Dataset", ...named() }), "NOT_FOUND"],
    "catalog.dataset": [named, "NOT_FOUND"],
    "requests.list": [() => undefined, []],
    "requests.preview": [named, "NOT_FOUND"],
    "requests.previewDraft": [() => ({ manifest: { ...s.ingestion, name: "mine" } }), "BAD_REQUEST"],
    "requests.approve": [() => ({ ...named(), revision: 2 }), "NOT_FOUND"],
    "requests.reject": [() => ({ ...named(), revision: 2, reason: "No." }), "NOT_FOUND"],
    "requests.withdraw": [named, "NOT_FOUND"],
    "ingestions.list": [() => undefined, []],
    "ingestions.status": [named, "NOT_FOUND"],
    "ingestions.period": [() => ({ ...named(), at: "2026-03-01" }), "NOT_FOUND"],
    "ingestions.runs": [named, "NOT_FOUND"],
    "ingestions.sync": [named, "NOT_FOUND"],
    "ingestions.order": [() => ({ ...named(), ...range }), "NOT_FOUND"],
    "ingestions.cancel": [named, "NOT_FOUND"],
    "ingestions.undo": [() => ({ run }), "NOT_FOUND"],
    "ingestions.setState": [() => ({ ...named(), verb: "pause" }), "NOT_FOUND"],
  };

  test.each(Object.keys(procedures))("%s refuses a stranger, and shows another team nothing", async (path) => {
    const [input, expected] = table[path];
    const before = await newestEntry();
    expect(await codeOf(call(clientOf(henge.url, "henge_not-a-key"), path, input()))).toBe("UNAUTHORIZED");
    const asked = call(outsider, path, input());
    expect(await (Array.isArray(expected) ? asked : codeOf(asked))).toEqual(expected);
    expect(await newestEntry()).toEqual(before);
  });

  test("a member neither reviews nor defines clusters and connections", async () => {
    const review = { name: s.name, revision: 2 };
    const attempts = [
      henge.member.requests.approve.mutate(review),
      henge.member.requests.reject.mutate({ ...review, reason: "No." }),
      put(henge.member, { kind: "Connection", name: "all", type: "local", root: "/" }),
      put(henge.member, { kind: "Cluster", name: "sandbox", router: "http://127.0.0.1:1" }),
      henge.member.catalog.delete.mutate({ kind: "Connection", name: "local" }),
      put(henge.member, { ...s.dataset, team: "search" }),
    ];
    expect(await Promise.all(attempts.map(codeOf))).toEqual(Array(6).fill("FORBIDDEN"));
  });

  test("a member cannot take over another team's names, or use its connection", async () => {
    const open = henge.scenario();
    await open.request();
    await expect(put(outsider, open.dataset)).rejects.toThrow("belongs to another team");
    await expect(put(outsider, open.ingestion)).rejects.toThrow("belongs to another team");
    await expect(outsider.requests.previewDraft.mutate({ manifest: open.ingestion })).rejects.toThrow(
      "belongs to another team",
    );
    await expect(outsider.catalog.delete.mutate({ kind: "Dataset", name: open.name })).rejects.toThrow(
      "belongs to team ads",
    );
    await expect(put(outsider, { ...s.dataset, name: "mine" })).rejects.toThrow('There is no connection "ads-only"');
    expect(await put(outsider, { ...open.ingestion, name: unique("mine") })).toMatchObject([{ action: "requested" }]);
  });

  test("nobody approves their own request while another admin exists", async () => {
    const request = async () => {
      const own = henge.scenario();
      await put(henge.admin, own.dataset, own.ingestion);
      return { name: own.name, revision: 1 };
    };
    await henge.admin.requests.approve.mutate(await request());
    const second = await henge.addUser("admin");
    const review = await request();
    await expect(henge.admin.requests.approve.mutate(review)).rejects.toThrow("Nobody approves their own request");
    expect(await codeOf(second.requests.approve.mutate(review))).toBe("OK");
  });
});

test("every change leaves an audit entry", async () => {
  const own = henge.scenario();
  const { name } = own;
  await own.write("2026/03/01", rowsAt("2026-03-01", 3));
  await own.request();
  await henge.member.requests.withdraw.mutate({ name });
  await own.request();
  await henge.admin.requests.reject.mutate({ name, revision: 2, reason: "No." });
  await own.undo((await own.approve({ end: "2026-03-03" })).periods[0].run);
  await own.order("backfill", "2026-03-01", "2026-03-03");
  await henge.member.ingestions.cancel.mutate({ name });
  await own.sync();
  for (const verb of ["pause", "resume", "retire"]) await henge.member.ingestions.setState.mutate({ name, verb });
  await henge.member.catalog.delete.mutate({ kind: "Ingestion", name });

  const entries = (await henge.admin.people.audit.query({ limit: 100 }))
    .filter(({ subject }) => subject.endsWith(name))
    .reverse();
  expect(entries.map(({ action }) => action).join(" ")).toBe(
    "create request withdraw request reject request approve undo backfill cancel sync pause resume retire delete",
  );
  expect(entries.find(({ action }) => action === "approve").actor).toBe("admin@example.com");
});

describe("signing in", () => {
  const post = (path, body, headers) =>
    fetch(`${henge.url}/api/${path}`, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json", origin: henge.url, ...headers },
    });
  const signIn = (password) => post("auth/sign-in/email", { email: "Admin@Example.com", password });

  test("takes the generated password, and a session ends at sign-out", async () => {
    expect((await signIn("password1234")).status).toBe(401);
    const [setCookie] = (await signIn(henge.password)).headers.getSetCookie();
    expect(setCookie).toMatch(/HttpOnly.*SameSite=Lax/i);
    expect(await newestEntry()).toMatchObject({ action: "sign-in", actor: "admin@example.com" });

    const cookie = setCookie.split(";")[0];
    const sync = (headers) =>
      post("trpc/ingestions.sync", { name: s.name }, { cookie, ...headers }).then(({ status }) => status);
    expect(await sync()).toBe(200);
    expect(await sync({ origin: "http://127.0.0.1:1" })).toBe(403);
    expect((await post("auth/api-key/create", {}, { cookie })).status).toBe(404);
    await post("auth/sign-out", {}, { cookie });
    expect(await sync()).toBe(401);
  });

  test("nobody can sign up, and no secret is stored as it was shown", async () => {
    expect(
      (await post("auth/sign-up/email", { email: "x@example.com", password: "password1234", name: "x" })).status,
    ).toBe(404);
    const { password, apiKey } = await henge.admin.people.add.mutate({ email: "new@example.com", role: "member" });
    const stored = JSON.stringify([
      await henge.db.account.findMany(),
      await henge.db.apikey.findMany(),
      await henge.db.auditEntry.findMany(),
    ]);
    expect([stored.includes(password), stored.includes(apiKey)]).toEqual([false, false]);
    await expect(henge.admin.people.add.mutate({ email: "NEW@example.com", role: "admin" })).rejects.toThrow(
      "already a user",
    );
  });

  test("guessing is cut short", async () => {
    const statuses = [];
    for (let guess = 0; guess < 31; guess++)
      statuses.push(
        (await post("auth/sign-in/email", { email: "x" }, { "x-henge-client": `127.0.0.${guess}` })).status,
      );
    expect(statuses.at(-1)).toBe(429);
  });
});
