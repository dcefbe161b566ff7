import type { Command } from "commander";
import type { Outputs } from "../api/router";
import { wholeNumber } from "./arguments";
import { api } from "./client";
import { describeSamples, describeStatus } from "./describe-status";
import { type Output, print, sections, table } from "./output";
import { waitFor, waitHelp } from "./wait";

const stateChanges = {
  pause: ["paused", "start no more runs; those that are open finish"],
  resume: ["active", "load again after a pause or a retirement"],
  retire: ["retired", "stop watching the source; the data stays in Druid"],
} as const;

export function addIngestionCommands(program: Command): void {
  const command = (name: string) => program.command(name).argument("<name>", "the ingestion");

  command("status")
    .description("show an ingestion's periods, and where its rows went")
    .option("--period <time>", "show the one period that holds this time, with its partitions and rejected rows")
    .action(async (name: string, options: Output & { period?: string }) => {
      if (options.period) {
        const period = await api().ingestions.period.query({ name, at: options.period });
        return print(options, period, () => describePeriod(period));
      }
      const status = await api().ingestions.status.query({ name });
      print(options, status, () => describeStatus(status));
    });

  command("runs")
    .description("list an ingestion's runs, newest first")
    .option("--limit <n>", "how many", wholeNumber(1, 1000), 50)
    .action(async (name: string, options: Output & { limit: number }) => {
      const runs = await api().ingestions.runs.query({ name, limit: options.limit });
      const rows = runs.map((run) => [run.id, run.state, run.start, run.spans, run.rows, run.error]);
      print(options, runs, () =>
        runs.length > 0 ? table(["RUN", "STATE", "FROM", "COVERS", "ROWS", ""], rows) : `${name} has had no run yet.`,
      );
    });

  command("sync")
    .summary("look at the source and at Druid now")
    .description("Look at the source and at Druid now, over the whole range. Henge does so by itself too, only later.")
    .option("--partition <time>", "look only at the partition that holds this time, such as 2026-03-01T06:00")
    .option("--wait", waitHelp)
    .action(async (name: string, options: Output & { partition?: string; wait?: boolean }) => {
      await api().ingestions.sync.mutate({ name, partition: options.partition });
      if (options.wait) await waitFor(api(), name, options);
      else print(options, { name, synced: true }, () => `Looked. Follow it with: henge status ${name}`);
    });

  for (const verb of ["pause", "resume", "retire"] as const) {
    const [state, description] = stateChanges[verb];
    command(verb)
      .description(description)
      .action(async (name: string, options: Output) => {
        await api().ingestions.setState.mutate({ name, verb });
        print(options, { name, state }, () => `${name} is ${state}.`);
      });
  }
}

function describePeriod({
  start,
  end,
  state,
  reason,
  run,
  partitions,
  samples,
}: Outputs["ingestions"]["period"]): string {
  const rows = partitions.map((each) => [
    each.folder,
    each.state,
    each.files,
    each.read,
    each.filtered,
    each.rejected,
    each.rows,
  ]);
  return sections(
    [`${start} up to ${end} is ${state}.`, reason, run && `Its rows are from run ${run}.`].filter(Boolean).join("\n"),
    table(["PARTITION", "STATE", "FILES", "READ", "FILTERED", "REJECTED", "FOR THIS PERIOD"], rows),
    describeSamples(samples),
  );
}
