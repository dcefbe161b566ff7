import { describe, expect, test } from "vitest";
import { rowsAt } from "../support/files";
import { statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const day = "2026-03-01";

/** Loads one partition, and asks Druid's SQL about it. */
async function loaded(content, options, select) {
  const s = henge.scenario(options);
  await s.write("2026/03/01", content);
  const status = await s.approve();
  expect(status.periods).toMatchObject([{ state: "loaded" }]);
  return { s, status, answer: await henge.druid.sql(select.replace("$", `"${s.name}"`)) };
}

describe.concurrent("what a row becomes", () => {
  test("every type of metric", async () => {
    const rows = [
      { ts: `${day}T10:00:30Z`, user: "b", amount: 2.5, page: "middle" },
      { ts: `${day}T10:00:10Z`, user: "a", amount: 7, page: "entry" },
      { ts: `${day}T10:00:40Z`, user: "a", amount: null, page: "middle" },
      { ts: `${day}T10:00:50Z`, user: "c", amount: -1, page: "exit" },
    ];
    const of = (column, ...types) => types.map((type) => ({ name: `${column}_${type}`, type, column }));
    const metrics = [
      { name: "count", type: "count" },
      { name: "events", type: "count" },
      ...of("amount", "count", "sum", "min", "max", "first", "last", "quantiles"),
      ...of("page", "first", "last"),
      ...of("user", "distinct"),
      { name: "user_theta", type: "distinct", column: "user", sketch: "theta" },
    ];
    const { answer } = await loaded(
      rows,
      { ingestion: { dimensions: [], metrics, queryGranularity: "hour" } },
      `SELECT COUNT(*) stored, SUM("count") n, SUM(events) events, SUM(amount_count) amounts, SUM(amount_sum) total, MIN(amount_min) lo,
         MAX(amount_max) hi, EARLIEST(amount_first) opening, LATEST(amount_last) closing, APPROX_QUANTILE_DS(amount_quantiles, 0.5) middle,
         EARLIEST(page_first) entered, LATEST(page_last) exited, APPROX_COUNT_DISTINCT_DS_HLL(user_distinct) users,
         APPROX_COUNT_DISTINCT_DS_THETA(user_theta) theta FROM $`,
    );
    expect(answer).toEqual([
      {
        stored: 1,
        n: 4,
        events: 4,
        amounts: 3,
        total: 8.5,
        lo: -1,
        hi: 7,
        opening: 7,
        closing: -1,
        middle: 2.5,
        entered: "entry",
        exited: "exit",
        users: 3,
        theta: 3,
      },
    ]);
  });

  test("a sum keeps a fraction that the sample did not show", async () => {
    const rows = [...rowsAt(day, 2000), ...rowsAt(day, 2, { amount: 1.5 })];
    const { s, answer } = await loaded(rows, {}, "SELECT SUM(revenue) total FROM $");
    expect((await henge.member.catalog.dataset.query({ name: s.name })).columns).toContainEqual({
      name: "amount",
      type: "long",
      sparse: false,
    });
    expect(answer).toEqual([{ total: 2003 }]);
  });

  test("a declared long is summed exactly beyond what a double holds", async () => {
    const lines = [
      `{"ts":"${day}","amount":9007199254740993}`,
      `{"ts":"${day}","amount":"2"}`,
      `{"ts":"${day}","amount":2.0}`,
    ];
    const options = { dataset: { columns: { amount: "long" } }, ingestion: { dimensions: [] } };
    expect((await loaded(lines, options, "SELECT CAST(SUM(revenue) AS VARCHAR) total FROM $")).answer).toEqual([
      { total: "9007199254740997" },
    ]);
  });

  test("dimensions keep their text, can be renamed and typed, and are what the preview showed", async () => {
    const rows = [{ ts: day, zip: "01234", paid: true, size: "7", 'it\'s "odd" \\ é': "x' || '1", unchosen: 1 }];
    const dimensions = [
      "zip",
      "paid",
      { name: "sizes", column: "size", type: "long" },
      { name: "odd", column: 'it\'s "odd" \\ é' },
    ];
    const filter = [{ column: 'it\'s "odd" \\ é', op: "=", value: "x' || '1" }];
    const { s, answer } = await loaded(rows, { ingestion: { dimensions, metrics: [], filter } }, "SELECT * FROM $");
    expect(answer).toEqual([
      { __time: `${day}T00:00:00.000Z`, zip: "01234", paid: "true", sizes: 7, odd: "x' || '1", count: 1 },
    ]);
    expect(await henge.member.requests.preview.query({ name: s.name })).toMatchObject({ rows: answer, problems: [] });
  });

  test("filtered rows are counted apart, and a missing value equals nothing", async () => {
    const filter = [
      { column: "is_test", op: "!=", value: true },
      { column: "amount", op: ">", value: 0 },
      { column: "amount", op: "<=", value: 1000.5 },
      { column: "country", op: "not in", value: ["XX", null] },
    ];
    const kept = [...rowsAt(day, 3), ...rowsAt(day, 2, { is_test: false })];
    const dropped = [
      { is_test: true },
      { is_test: "TRUE", ts: "junk" },
      { amount: -1 },
      { amount: 1001 },
      { country: "XX" },
      { country: null },
    ].flatMap((extra) => rowsAt(day, 1, extra));
    const { status, answer } = await loaded(
      [...kept, ...dropped],
      { ingestion: { filter } },
      'SELECT SUM("count") n FROM $',
    );
    expect(status).toMatchObject({ readRows: 11, loadedRows: 5, filteredRows: 6, rejectedRows: 0 });
    expect(answer).toEqual([{ n: 5 }]);
  });

  test("without rollup every row is stored", async () => {
    const { answer } = await loaded(
      Array(3).fill(rowsAt(day, 1)[0]),
      { ingestion: { rollup: false } },
      "SELECT COUNT(*) stored FROM $",
    );
    expect(answer).toEqual([{ stored: 3 }]);
  });

  test("CSV with a byte order mark, CRLF, blank lines, quotes and reordered columns loads as the clean file does", async () => {
    const files = {
      "a.csv": `\uFEFFts,country,amount\r\n${day},US,2\r\n\r\n,,\r\n${day},"Korea, South",3\r\n`,
      "b.csv": `\uFEFF"country","amount","ts"\n"US","4","${day}"`,
    };
    const { status, answer } = await loaded(
      files,
      { dataset: { format: { type: "csv" } } },
      "SELECT country, SUM(revenue) total FROM $ GROUP BY 1 ORDER BY 1",
    );
    expect(status.readRows).toBe(3);
    expect(answer).toEqual([
      { country: "Korea, South", total: 3 },
      { country: "US", total: 6 },
    ]);
  });

  test("CSV with another delimiter loads, and a quoted field in it is rejected rather than misread", async () => {
    const options = { dataset: { format: { type: "csv", delimiter: ";" } } };
    const { s, answer } = await loaded(
      { "a.csv": `ts;country;note;amount\n${day};US;a,b;2\n` },
      options,
      "SELECT SUM(revenue) total FROM $",
    );
    expect(answer).toEqual([{ total: 2 }]);
    await s.write("2026/03/01", { "a.csv": `ts;country;note;amount\n${day};US;"a;7;b";2\n` });
    expect(statesOf(await s.sync())).toEqual(["failed"]);
  });

  test("the preview names what would be rejected, and a time format that cannot be right", async () => {
    const s = henge.scenario({ dataset: { time: { column: "ts", format: "millis" } } });
    await s.write("2026/03/01", [
      { ts: 1772323200, country: "US", amount: 1 },
      { ts: 1772323200, country: "US", amount: "x" },
      "",
      "{",
    ]);
    await s.request();
    expect((await henge.member.requests.preview.query({ name: s.name })).problems).toEqual([
      expect.stringContaining("1 of 3 sampled rows would be rejected: amount should be a number"),
      expect.stringContaining("1 of 3 sampled rows cannot be parsed"),
      expect.stringContaining("read as 1970-01-21"),
    ]);
  });
});
