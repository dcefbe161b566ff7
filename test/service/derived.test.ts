import { describe, expect, test } from "vitest";
import { unique } from "../support/database";
import { eventually } from "../support/eventually";
import { rowsAt } from "../support/files";
import { put, rowsOf, scenario, statesOf, useHenge } from "../support/henge";

const henge = useHenge();
const [day, next] = ["2026-03-01", "2026-03-02"];
const revenue = { name: "revenue", type: "sum", column: "revenue" };

const locatedIn = (datasource) => ({
  locations: [{ cluster: "sandbox", datasource }],
  format: undefined,
  time: undefined,
});
const derivedFrom = (datasource, ingestion, as = henge) =>
  scenario(as, { dataset: locatedIn(datasource), ingestion: { dimensions: [], metrics: [revenue], ...ingestion } });

describe.concurrent("derived ingestions", () => {
  test("follow their upstream's runs, and not its compaction", async () => {
    const metrics = [
      { ...revenue, column: "amount" },
      { name: "countries", type: "distinct", column: "country" },
    ];
    const upstream = henge.scenario({ ingestion: { start: "2026-02-27", end: next, metrics } });
    await upstream.write("2026/02/27", rowsAt("2026-02-27", 10, { amount: 2 }));
    await upstream.write("2026/03/01", rowsAt(day, 5));
    await upstream.approve();

    const monthly = derivedFrom(upstream.name, {
      start: "2026-02-01",
      end: "2026-04-01",
      queryGranularity: "month",
      metrics: [revenue, { name: "countries", type: "distinct", column: "countries" }],
    });
    expect((await monthly.approve()).periods).toMatchObject([
      { state: "waiting", reason: expect.stringContaining("has not loaded 2026-02-28") },
      { rows: 5 },
    ]);

    await upstream.write("2026/02/28", rowsAt("2026-02-28", 100, { country: "FR" }));
    await eventually(async () => expect(rowsOf(await monthly.status())).toEqual([110, 5]));
    await upstream.rest();
    expect(
      await henge.druid.sql(
        `SELECT COUNT(*) stored, SUM(revenue) revenue, APPROX_COUNT_DISTINCT_DS_HLL(countries) countries FROM ${monthly.name}`,
      ),
    ).toEqual([{ stored: 2, revenue: 125, countries: 3 }]);

    const runs = await monthly.runs();
    await henge.druid.compact(upstream.name, "2026-02-01/2026-03-01", "month");
    await upstream.sync();
    await monthly.sync();
    expect(await monthly.runs()).toHaveLength(runs.length);

    await upstream.write("2026/03/01", rowsAt(day, 6));
    const { periods } = await upstream.sync();
    expect(rowsOf(await monthly.sync())).toEqual([110, 6]);
    await upstream.undo(periods[2].run);
    expect(rowsOf(await monthly.sync())).toEqual([110, 5]);
  });

  test("count source rows through a filter, and weigh a dimension that is summed", async () => {
    const upstream = henge.scenario({
      ingestion: { dimensions: ["country", { name: "amount", type: "long" }], metrics: [], queryGranularity: "day" },
    });
    await upstream.write("2026/03/01", rowsAt(day, 10, { amount: 3 }));
    await upstream.approve();
    const derived = derivedFrom(upstream.name, {
      metrics: [{ ...revenue, column: "amount" }],
      filter: [{ column: "country", op: "=", value: "US" }],
    });
    expect(await derived.approve()).toMatchObject({ readRows: 10, filteredRows: 5, loadedRows: 5 });
    expect(await derived.totals()).toEqual({ [day]: [5, 15] });
    expect((await henge.member.requests.preview.query({ name: derived.name })).rows).toMatchObject([
      { count: 5, revenue: 15 },
    ]);
  });

  test("read a datasource that is not Henge's, if an admin says so", async () => {
    const theirs = unique("theirs");
    await henge.druid.write(theirs, [...rowsAt(day, 70), ...rowsAt("2026-03-09", 2)]);
    const range = { end: "2026-04-01", segmentGranularity: "month" };
    await expect(derivedFrom(theirs, range).request()).rejects.toThrow("not one that Henge loads for your teams");
    const monthly = derivedFrom(theirs, range, { ...henge, member: henge.admin });
    expect(rowsOf(await monthly.approve())).toEqual([72]);
    await henge.druid.write(theirs, rowsAt("2026-03-09", 3));
    expect(rowsOf(await monthly.sync())).toEqual([73]);
    await henge.druid.markUnused(theirs, `${day}/${next}`);
    expect(await monthly.sync()).toMatchObject({ periods: [{ rows: 73, reason: expect.stringContaining("Sealed") }] });
  });

  test("what cannot be derived is refused, as are cycles and changes that would starve them", async () => {
    const upstream = henge.scenario({ ingestion: { queryGranularity: "hour" } });
    await upstream.write("2026/03/01", rowsAt(day, 2));
    await upstream.approve();
    const derived = derivedFrom(upstream.name);
    await expect(derived.request({ metrics: [{ ...revenue, type: "max" }] })).rejects.toThrow(
      "revenue is stored as a sum",
    );
    await expect(derived.request({ dimensions: ["revenue"] })).rejects.toThrow("already rolled up");
    await expect(derived.request({ queryGranularity: "minute" })).rejects.toThrow("keeps time only to the hour");
    await expect(derived.request({ datasource: upstream.name })).rejects.toThrow("cycle");
    expect(statesOf(await derived.approve())).toEqual(["loaded"]);

    const loop = { kind: "Dataset", name: unique("loop"), ...locatedIn(derived.name) };
    await expect(put(henge.member, loop, { ...upstream.ingestion, dataset: loop.name })).rejects.toThrow("cycle");
    await expect(upstream.approve({ metrics: [] })).rejects.toThrow(
      `${derived.name} is derived from ${upstream.name}, and needs the column revenue`,
    );
    await expect(upstream.request({ end: "2026-04-01", segmentGranularity: "month" })).rejects.toThrow(
      "request a derived ingestion",
    );
  });
});
