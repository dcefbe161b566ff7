import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually";
import { jsonLines, rowsAt } from "../support/files";
import { rowsOf, statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const day = "2026-03-01";
const csv = { dataset: { format: { type: "csv" } } };
const goodCsv = { "a.csv": `ts,country,amount\n${day},US,1\n${day},DE,2\n` };

/** Loads good rows, rewrites the partition, and returns the period after checking that it failed and lost nothing. */
async function rewritten(content, options = {}, first = rowsAt(day, 3)) {
  const s = henge.scenario(options);
  await s.write("2026/03/01", first);
  await s.approve();
  const before = await s.totals();
  expect(before[day][1]).toBe(3);
  await s.write("2026/03/01", content);
  expect(statesOf(await s.sync())).toEqual(["failed"]);
  expect(await s.totals()).toEqual(before);
  expect(await s.runs("load")).toHaveLength(1);
  return { s, ...(await henge.member.ingestions.period.query({ name: s.name, at: day })) };
}

describe.concurrent("bad input", () => {
  test("an unparseable partition fails with sample rows, erases nothing, and loads once it is fixed", async () => {
    const { s, reason, samples } = await rewritten({
      "part 0.json": '<html>502 Bad Gateway</html>\n{"ts": \n\u0000\u0001\n',
    });
    expect(reason).toContain("has 3 rejected rows of 3");
    expect(samples[0]).toEqual({
      file: s.folder("2026/03/01/part 0.json"),
      text: "<html>502 Bad Gateway</html>",
      why: "line 1 cannot be parsed",
      times: 1,
    });
    await s.write("2026/03/01", rowsAt(day, 4));
    expect(await s.sync()).toMatchObject({ rejectedRows: 0, periods: [{ state: "loaded", rows: 4 }] });
  });

  test("bad times fail the partition by default, and are left out under maxRejectedRows (R02)", async () => {
    const s = henge.scenario({ ingestion: { start: "2026-02-28" } });
    await s.write("2026/02/28", {});
    const bad = Array.from({ length: 7 }, (_, amount) => ({ ts: "n/a", country: "US", amount }));
    await s.write("2026/03/01", [...rowsAt(day, 90), ...bad, ...rowsAt("2026-02-28", 3)]);
    const failed = await s.approve();
    expect(failed.periods[1].state).toBe("failed");
    expect(failed.rejectedSamples.map(({ text }) => JSON.parse(text))).toEqual(bad);
    expect(await henge.druid.segments(s.name)).toEqual([]);

    expect(await s.approve({ maxRejectedRows: 10 })).toMatchObject({ rejectedRows: 7, loadedRows: 93, readRows: 100 });
    expect(await s.totals()).toEqual({ "2026-02-28": [3, 3], [day]: [90, 90] });
  });

  test("a rejected row is left out whole, and blank lines are not rows", async () => {
    const s = henge.scenario({ ingestion: { maxRejectedRows: 20 } });
    const amounts = ["many", "1,5", "NaN", "Infinity", "12f", "1e999", [1, 2], { a: 1 }];
    const bad = [
      ...amounts.map((amount) => ({ ts: day, country: "US", amount })),
      { ts: day, country: ["US", "DE"] },
      { ts: 20260301 },
      { country: "US" },
      "{broken",
    ];
    const sound = [...rowsAt(day, 2), { ts: day, amount: " 2.5 " }, { ts: day, amount: null }, { ts: day, amount: "" }];
    await s.request();
    await s.write("2026/03/01", [...sound, "", "  ", ...bad, ""]);
    expect(await s.approve()).toMatchObject({ readRows: 17, rejectedRows: 12, loadedRows: 5 });
    expect(await s.totals()).toEqual({ [day]: [5, 4.5] });
  });

  test("one bad partition holds back only the periods that it feeds", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-07" } });
    for (const d of [1, 3, 5]) await s.write(`2026/03/0${d}`, rowsAt(`2026-03-0${d}`, d));
    await s.write("2026/03/02", Array(1500).fill("not json"));
    await s.write("2026/03/04", { "part-0.json.gz": gzipSync(jsonLines(rowsAt("2026-03-04", 5000))).subarray(0, 300) });
    await s.write("2026/03/06", { "part-0.json.gz": gzipSync(jsonLines(rowsAt("2026-03-06", 6))) });
    await s.approve();
    await eventually(async () =>
      expect(statesOf(await s.status())).toEqual(["loaded", "failed", "loaded", "failed", "loaded", "loaded"]),
    );
    const status = await s.rest();
    expect(status.periods[1].reason).toContain("1,500 rejected rows");
    expect(status.periods[3].reason).toContain("a file is damaged");
    expect(rowsOf(status)).toEqual([1, undefined, 3, undefined, 5, 6]);
  });

  test("a column that disappears fails, until it is declared optional", async () => {
    const { s, reason } = await rewritten([{ ts: day, nation: "US", amount: 1 }]);
    expect(reason).toContain('should have the column "country", and has "ts", "nation", "amount"');
    expect(rowsOf(await s.approve({}, { optionalColumns: ["country"] }))).toEqual([1]);
  });

  test("a column that is rare, or there but null, is no drift", async () => {
    const s = henge.scenario({ ingestion: { end: "2026-03-03" } });
    await s.write("2026/03/01", [...rowsAt(day, 2), { ts: day, amount: 1 }]);
    await s.approve();
    await s.write("2026/03/02", [{ ts: "2026-03-02", amount: null }]);
    expect(rowsOf(await s.sync())).toEqual([3, 1]);
  });

  test("a column that changes case fails, in one file of several or in the middle of one", async () => {
    const changed = { ts: day, cOUNTRY: "US", amount: 1 };
    expect((await rewritten({ "a.json": rowsAt(day, 5), "b.json": [changed] })).reason).toContain(
      'b.json should have the column "country", and has "ts", "cOUNTRY"',
    );
    expect((await rewritten([...rowsAt(day, 500), { ts: day, Country: "US", amount: 1 }])).reason).toContain(
      "country is spelled in another letter case",
    );
  });

  test("a column that changes type fails, showing what was expected and what was found", async () => {
    expect((await rewritten(rowsAt(day, 2, { amount: "$1.50" }))).reason).toMatch(
      /"amount":"\$1.50".*amount should be a number/,
    );
    expect((await rewritten(rowsAt(day, 2, { country: { code: "US" } }))).reason).toMatch(
      /"code":"US".*country should be a single value/,
    );
  });

  test("a column declared long rejects a fraction, and never truncates it", async () => {
    const { reason } = await rewritten(rowsAt(day, 2, { amount: 1.5 }), { dataset: { columns: { amount: "long" } } });
    expect(reason).toContain("amount should be a whole number");
  });

  test.each([
    [
      "another header",
      `ts,Country,amount\n${day},US,1\n`,
      'should have the column "country", and has "ts", "Country", "amount"',
    ],
    ["another delimiter", `ts;country;amount\n${day};US;1\n`, 'has "ts;country;amount"'],
    ["a title above the header", `Clicks\nts,country,amount\n${day},US,1\n`, 'has "Clicks"'],
    ["one line of something else", "<html>502 Bad Gateway</html>", 'should have the column "ts"'],
    ["carriage returns alone", `ts,country,amount\r${day},US,1\r${day},US,1\r`, "several rows on one line"],
    ["a quoted line break", `ts,country,amount\n${day},"U\nS",1\n${day},US,1\n`, "rejected row"],
    ["a repeated column", `ts,country,amount,amount\n${day},US,1,2\n`, "amount"],
    ["accents in Latin-1", Buffer.from(`ts,country,amount\n${day},Curaçao,1\n`, "latin1"), "saved as UTF-8"],
    ["only a header", "ts,country,amount\n", "The input is empty"],
  ])("CSV with %s names the cause", async (_, text, cause) => {
    expect((await rewritten({ "a.csv": text }, csv, goodCsv)).reason).toContain(cause);
  });

  test.each([
    ["in Latin-1", Buffer.from(jsonLines(rowsAt(day, 2, { country: "Curaçao" })), "latin1"), "rejected row"],
    ["in UTF-16", Buffer.from(`\uFEFF${jsonLines(rowsAt(day, 3))}`, "utf16le"), "rejected row"],
    ["gzipped without its suffix", gzipSync(jsonLines(rowsAt(day, 2))), "rejected row"],
    [
      "with a blank line after each of 1,001 rows",
      jsonLines(rowsAt(day, 1001).flatMap((row) => [row, ""])),
      "more than 1,000 blank lines",
    ],
  ])("JSON %s fails", async (_, content, cause) => {
    expect((await rewritten({ "part-0": content })).reason).toContain(cause);
  });

  test("JSON rows that run together on one line are not taken for one row", async () => {
    const { reason } = await rewritten({
      "a.json": rowsAt(day, 5)
        .map((row) => JSON.stringify(row))
        .join("\r"),
    });
    expect(reason).toContain("several rows on one line");
  });
});
