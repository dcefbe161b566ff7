import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { readManifestFile } from "../../src/cli/manifest-file";
import { parseManifests } from "../../src/model/manifest";
import { tempDir } from "../support/database";
import { settingsFor } from "../support/settings";

const clean = `kind: Dataset
name: ad-clicks
locations: [{ connection: local, path: "ad-clicks/{yyyy}/{MM}/{dd}/{HH}" }]
format: { type: json }
time: { column: ts, format: iso }
---
kind: Ingestion
name: ad_clicks
dataset: ad-clicks
cluster: sandbox
start: 2026-03-01
dimensions: [country, device]
metrics:
  - { name: revenue, type: sum, column: amount }
`;

/** The manifests in a file, or what `henge apply` would print about it. */
async function read(content) {
  const { dir, remove } = await tempDir();
  onTestFinished(remove);
  await writeFile(join(dir, "m.yaml"), content);
  let file;
  try {
    file = await readManifestFile(join(dir, "m.yaml"));
    return parseManifests(file.manifests);
  } catch (error) {
    return (error.problems?.map(file.locate).join("\n") ?? error.message).replaceAll(`${dir}/`, "");
  }
}

describe("a manifest's error names the file, the line and the key", () => {
  test.each([
    ["dimensions:", "dimenions:", 'm.yaml:12: dimenions: Unknown key "dimenions". Did you mean "dimensions"?'],
    ["column: amount", "colum: amount", 'm.yaml:14: metrics[0].colum: Unknown key "colum". Did you mean "column"?'],
    ["type: sum", "type: summ", 'm.yaml:14: metrics[0].type: "summ" is not allowed here. Did you mean "sum"?'],
    ["type: sum", "type: average", "Choose from: count, sum, min, max, first, last, distinct, quantiles."],
    ["kind: Ingestion", "kind: Ingest", 'm.yaml:7: kind: "Ingest" is not a kind. Did you mean "Ingestion"?'],
    ["kind: Ingestion\n", "", 'm.yaml:7: kind: "kind" is missing.'],
    ["cluster: sandbox\n", "", 'm.yaml:7: cluster: "cluster" is missing.'],
    [
      "connection: local",
      "conection: local",
      'm.yaml:3: locations[0].conection: Unknown key "conection". Did you mean "connection"?',
    ],
    [
      "format: iso",
      "format: iso, timezone: UTC",
      'm.yaml:5: time.timezone: Unknown key "timezone". Did you mean "zone"?',
    ],
    ["format: iso", "format: iso, zone: Paris", "m.yaml:5: time.zone: Name a time zone"],
    ["format: iso", "format: yyyy-mm-dd", "m.yaml:5: time.format: The pattern has no month"],
    ["format: iso", 'format: "%Y-%m-%d"', "or a pattern such as"],
    ["format: iso", "format: yyyy-MM-dd hh:mm", "12-hour clock"],
    ["[country, device]", "country", "m.yaml:12: dimensions: This should be a list"],
    ["[country, device]", "[{ name: a, typ: long }]", 'dimensions[0].typ: Unknown key "typ". Did you mean "type"?'],
    ["{yyyy}", "{YYYY}", 'm.yaml:3: locations[0].path: {YYYY} is not a time field. Did you mean "yyyy"?'],
    ["{MM}/", "", "no field for the month"],
    ['"ad-clicks/', '"../ad-clicks/', 'cannot use ".."'],
    ['"ad-clicks/', '"/etc/', "Leave out the root"],
    ["start: 2026-03-01", "start: 2026-03-01\nstart: 2026-04-01", "m.yaml:12: Map keys must be unique"],
    ["cluster: sandbox", "cluster:", "m.yaml:10: cluster: This has no value"],
    ["cluster: sandbox", "cluster:\u00a0sandbox", 'reads "cluster:<no-break space>sandbox"'],
    ["  - {", "\t- {", "m.yaml:14: Tabs are not allowed"],
  ])("%j as %j", async (from, to, expected) => {
    expect(await read(clean.replace(from, to))).toContain(expected);
  });

  test("a file that is empty, too large or not UTF-8 is refused", async () => {
    expect(await read("# nothing\n---\n")).toBe("m.yaml holds no manifest.");
    expect(await read(clean + "#".repeat(2 ** 20))).toContain("over 1 MiB");
    expect(await read(Buffer.from(`\uFEFF${clean}`, "utf16le"))).toContain("Save it as UTF-8");
  });
});

test.each([
  ["a byte order mark and CRLF", () => `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
  ["empty documents and comments", () => `---\n# Clicks\n---\n${clean}---\n`],
  ["other letter case in choices", () => clean.replace("json", "JSON").replace("iso", "ISO").replace("sum", "Sum")],
  ["a JSON list", async () => JSON.stringify(await read(clean), null, "\t")],
])("%s reads as the clean file does", async (_, variant) => {
  expect(await read(await variant())).toEqual(await read(clean));
});

describe("a request is refused", () => {
  test.each([
    [{ start: "01/03/2026" }, "Write it year first"],
    [{ start: "2026-03-01T06:00" }, "Use 2026-03-01T00:00 or 2026-03-02T00:00"],
    [{ end: "2026-03-01" }, "must come after the start"],
    [{ start: "1026-03-01" }, "the limit is 100,000"],
    [{ queryGranularity: "month", segmentGranularity: "day" }, "at least as long"],
    [{ dimensions: ["count"] }, "the built-in count"],
    [{ dimensions: ["revenue"] }, "taken by another"],
    [{ dimensions: [{ name: "amount", column: "price" }] }, "also a column that this ingestion reads"],
    [{ metrics: [{ name: "x", type: "last", column: "page" }] }, "text or a number"],
  ])("for %j", (ingestion, expected) => {
    expect(() => settingsFor({ ingestion })).toThrow(expected);
  });

  test("for hours in a zone whose clocks move by half of one", () => {
    const dataset = { time: { column: "ts", format: "iso", zone: "Australia/Lord_Howe" } };
    expect(() => settingsFor({ dataset, ingestion: { segmentGranularity: "hour" } })).toThrow("part of an hour");
  });
});

test("a start may be spelled in other ways, and is in the dataset's zone", () => {
  const dataset = { time: { column: "ts", format: "iso", zone: "europe/paris" } };
  for (const start of ["2026-03-01", "2026/03/01", 20260301, "2026-03", "2026-03-01 00:00", "2026-02-28T23:00Z"]) {
    expect(settingsFor({ dataset, ingestion: { start } })).toMatchObject({
      start: Date.UTC(2026, 1, 28, 23),
      zone: "Europe/Paris",
    });
  }
});
