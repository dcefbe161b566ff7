import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { afterAll, afterEach, beforeAll, expect, inject, test } from "vitest";
import { sandboxDown, sandboxUp } from "../../sandbox/sandbox";
import { launchChromium } from "../support/chromium";
import { installHenge } from "../support/cli";
import { rowsAt } from "../support/files";
import { put } from "../support/henge";

const sandbox = inject("sandbox");
const day = "2026-03-01";
const errors = [];
let install;
let browser;
let member;
let admin;

beforeAll(async () => {
  [install, browser] = await Promise.all([installHenge(sandbox), launchChromium()]);
  member = await signIn(install.people.member);
  admin = await signIn(install.people.admin);
});
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(async () => {
  await browser.close();
  await install.stop();
});

async function signIn({ email, password }) {
  const page = await (
    await browser.newContext({ baseURL: install.url, viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" })
  ).newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => errors.push(`A script ran: ${dialog.message()}`));
  await page.goto("/requests");
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password", { exact: true }).fill("not the password");
  await press(page, "Sign in");
  await sees(page, "do not match");
  await looksRight(page, "sign-in");
  await page.getByLabel("Password", { exact: true }).fill(password);
  await press(page, "Sign in");
  await sees(page, "No request awaits review.");
  return page;
}

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
const sees = (within, text) => within.getByText(text).first().waitFor();
const periodRow = (page, name) => page.getByRole("table", { name: "Periods", exact: true }).getByRole("row", { name });

/** Checks the page with axe. With HENGE_SCREENSHOTS set to a folder, also leaves a picture there. */
async function looksRight(page, name) {
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every(({ playState, effect }) => playState !== "running" || effect.getTiming().iterations === Infinity),
  );
  if (process.env.HENGE_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.HENGE_SCREENSHOTS, `${name}.png`), fullPage: true });
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  for (const { id, nodes } of serious)
    errors.push(...nodes.map(({ html, failureSummary }) => `${name}: ${id}: ${html}: ${failureSummary}`));
}

test("from a dataset's page, through rejection, approval and a late marker, to a green period that Druid confirms", async () => {
  const s = install.scenario();
  await s.write(
    "2026/03/01",
    [...rowsAt(day, 30, { amount: 2.5 }), ...rowsAt(day, 1, { country: "<img src=x onerror=alert(1)>" })].reverse(),
    { marker: false },
  );
  await put(install.member, { ...s.dataset, description: "Clicks on ads, one row each." });

  await member.getByRole("link", { name: "Catalog" }).click();
  await sees(member, "Clicks on ads");
  await looksRight(member, "catalog");
  await member.getByRole("link", { name: s.name }).click();
  await sees(member.getByRole("table", { name: "Sample rows" }), "<img src=x");
  await member.getByRole("checkbox", { name: "Group by country" }).check();
  await member
    .getByRole("row", { name: /^amount/ })
    .getByText("sum", { exact: true })
    .click();
  await member.getByLabel("Up to").fill("2026-03-02");
  await member.getByLabel("Purpose").fill("Revenue by country");
  await member
    .getByRole("table", { name: "Rows as they would be stored" })
    .getByRole("columnheader", { name: "amount_sum" })
    .waitFor();
  await looksRight(member, "dataset");
  await press(member, "Submit for review");
  await sees(member, "Nothing loads until an admin approves it.");

  await sees(admin, "Revenue by country");
  await admin.getByRole("table", { name: "Rows as they would be stored" }).waitFor();
  await looksRight(admin, "review");
  await press(admin, "Reject");
  await admin.getByLabel("Reason").fill("Hours are fine enough.");
  await press(admin, "Reject the request");

  await sees(member, "Hours are fine enough.");
  await looksRight(member, "rejected");
  await press(member, "Edit and resubmit");
  expect(await member.getByRole("checkbox", { name: "Group by country" }).isChecked()).toBe(true);
  await member.getByLabel("Keep time to the").selectOption("hour");
  await press(member, "Submit for review");

  await sees(admin, "keeping time to the hour");
  expect(await install.druid.tasks(s.name)).toEqual([]);
  await press(admin, "Approve");
  await sees(periodRow(member, day), "has no _SUCCESS yet");
  expect(await s.runs()).toEqual([]);

  await writeFile(s.folder("2026/03/01/_SUCCESS"), "");
  await periodRow(member, `${day} loaded 31`).waitFor();
  expect(
    await install.druid.sql(`SELECT COUNT(*) stored, SUM("count") n, SUM(amount_sum) total FROM ${s.name}`),
  ).toEqual([{ stored: 3, n: 31, total: 76 }]);
  await member.getByRole("link", { name: "Ingestions" }).click();
  await sees(member.getByRole("row", { name: s.name }), "1 loaded");
  await looksRight(member, "ingestions");
});

test("a request that changes while it is on the reviewer's screen cannot be approved unseen", async () => {
  const s = install.scenario();
  await s.request();
  await admin.goto("/requests");
  await sees(admin, `${s.name}, revision 1`);
  await s.request({ dimensions: [] });
  await sees(admin, "Revision 2 has replaced this request.");
  expect(await admin.getByRole("button", { name: "Approve" }).getAttribute("aria-disabled")).toBe("true");
  await press(admin, "Show it");
  await press(admin, "Approve");
  await sees(admin, "Revision 2, requested by");
});

test("a bad partition shows its rows, and Backfill, Reindex and Undo do what their previews say", async () => {
  const s = install.scenario({ ingestion: { end: "2026-03-06" } });
  for (const d of [1, 2, 3, 4]) await s.write(`2026/03/0${d}`, rowsAt(`2026-03-0${d}`, 10 * d));
  await s.approve();
  await s.write("2026/03/02", ["<html>502 Bad Gateway</html>"]);
  await s.write("2026/03/03", {});
  await member.goto(`/ingestions/${s.name}`);
  await press(member, "Check now");
  await periodRow(member, "2026-03-02 failed 20").waitFor();
  await looksRight(member, "ingestion");
  await press(member, "2026-03-02");
  await sees(member.getByRole("table", { name: "Rejected rows" }), "<html>502 Bad Gateway</html>");
  await looksRight(member, "period");
  await press(member, "Close");

  await press(member, "Backfill");
  await member.getByLabel("From (UTC)").fill("2026-03-03T06:00");
  await member.getByLabel("Up to (UTC)").fill("2026-03-03T07:00");
  await sees(member, "Widened to whole days");
  await sees(member, "1 period with 30 rows will be emptied");
  await looksRight(member, "backfill");
  await press(member, "Backfill 1 period");
  await periodRow(member, "2026-03-03 empty").waitFor();
  expect(Object.keys(await s.totals())).toEqual([day, "2026-03-02", "2026-03-04"]);

  await press(member.getByRole("row", { name: "1 period from 2026-03-03" }), "Undo");
  await sees(member, "will go from 0 rows back to 30 rows");
  await press(member, "Undo the run");
  await periodRow(member, "2026-03-03 held 30").waitFor();

  await s.approve({ dimensions: [], queryGranularity: "day" });
  await periodRow(member, `${day} outdated`).waitFor();
  await press(member, "Reindex");
  await press(member, "Reindex 3 periods");
  await s.rest();
  await periodRow(member, `${day} loaded 10`).waitFor();
  await periodRow(member, "2026-03-04 loaded 40").waitFor();
  await s.rest();
  expect(
    await install.druid.sql(
      `SELECT COUNT(*) stored, SUM("count") n FROM ${s.name} WHERE __time <> '2026-03-03' AND country IS NULL`,
    ),
  ).toEqual([{ stored: 3, n: 70 }]);

  await press(member, "Pause");
  await press(member, "Resume");
  await press(member, "Retire");
  await press(member, "Retire the ingestion");
  await sees(member, "retired");
});

test("with Druid down the page says so, and loading resumes unaided", async () => {
  const s = install.scenario({ ingestion: { end: "2026-03-03" } });
  await s.write("2026/03/01", rowsAt(day, 3));
  await s.approve();
  await member.goto(`/ingestions/${s.name}`);
  try {
    await sandboxDown(sandbox.dir);
    await sees(member.getByRole("alert"), "of Druid cluster sandbox is unreachable");
    await s.write("2026/03/02", rowsAt("2026-03-02", 4));
    await sees(periodRow(member, "2026-03-02 queued"), "unreachable");
    await periodRow(member, `${day} loaded 3`).waitFor();
    await looksRight(member, "druid-down");
  } finally {
    expect(await sandboxUp(sandbox.dir, { progress: () => {}, signal: new AbortController().signal })).toEqual(
      sandbox.urls,
    );
  }
  await periodRow(member, "2026-03-02 loaded 4").waitFor();
  await member.getByText("Loading is interrupted").waitFor({ state: "hidden" });
  expect(await s.totals()).toEqual({ [day]: [3, 3], "2026-03-02": [4, 4] });

  await press(member, "Sign out");
  await member.getByLabel("Email").waitFor();
});
