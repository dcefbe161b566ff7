import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Inputs, Outputs } from "../api/router";
import { label } from "../model/calendar";
import { HengeError } from "../model/errors";
import { count } from "../model/words";
import { type Api, api } from "./client";
import { confirm, note, type Output, print, sections, table } from "./output";
import { waitFor, waitHelp } from "./wait";

type Preview = Outputs["ingestions"]["order"];
type Confirming = Output & { dryRun?: boolean; yes?: boolean; wait?: boolean };
type Ordering = Confirming & { from: string; to: string; all?: boolean; withoutMissing?: boolean };

export function addOrderCommands(program: Command): void {
  const confirming = (command: Command) =>
    command
      .option("--dry-run", "only show what it would do")
      .option("--yes", "confirm what it shows, without asking")
      .option("--wait", waitHelp);
  const ordering = (kind: "backfill" | "reindex") =>
    confirming(
      program
        .command(kind)
        .argument("<name>", "the ingestion")
        .requiredOption("--from <time>", "such as 2026-03-01, in the dataset's time zone")
        .requiredOption("--to <time>", "exclusive"),
    ).action((name: string, options: Ordering) => order(name, kind, options));

  ordering("backfill")
    .summary("load a range from the source")
    .description(
      "Load the missing, failed, held and outdated periods of a range from the source. With --wait, exit 2 if part of it lacks input.",
    )
    .option("--all", "load every period of the range")
    .option("--without-missing", "load a period without those of its partitions that have not arrived");
  ordering("reindex")
    .summary("rebuild a range from Druid's segments")
    .description("Rebuild the outdated periods of a range in the approved shape, from Druid's own segments.");

  program
    .command("cancel")
    .description("take back what a backfill or reindex has yet to start")
    .argument("<name>", "the ingestion")
    .action(async (name: string, options: Output) => {
      const cancelled = await api().ingestions.cancel.mutate({ name });
      print(
        options,
        cancelled,
        () => `Cancelled for ${count(cancelled.periods, "period")}. Runs that are open will finish.`,
      );
    });

  confirming(program.command("undo"))
    .summary("restore what a run replaced")
    .description("Restore what a run replaced, and hold those periods until their input changes or someone backfills.")
    .argument("<run>", "as `henge status` or `henge runs` shows it")
    .action(undo);
}

async function order(name: string, kind: "backfill" | "reindex", options: Ordering): Promise<void> {
  const client = api();
  const wish = {
    name,
    kind,
    from: options.from,
    to: options.to,
    all: options.all,
    withoutMissing: options.withoutMissing,
  };
  const preview = await settledPreview(client, wish);
  if (options.dryRun) return print(options, preview, () => describeOrder(preview));

  note(describeOrder(preview));
  if (preview.ordered > 0) await confirm(`Start the ${kind}?`, options);
  const placed =
    preview.ordered > 0 ? await client.ingestions.order.mutate({ ...wish, confirm: preview.token }) : preview;
  if (options.wait) {
    await waitFor(client, name, options, { from: placed.from, to: placed.to });
    if (placed.endsEarly) process.exitCode ??= 2;
  } else
    print(options, placed, () =>
      placed.id ? `Started. Follow it with: henge status ${name}` : "Nothing was started.",
    );
}

/** Only a census can tell that a rewritten partition would empty a period, so the preview waits for it. */
async function settledPreview(client: Api, wish: Inputs["ingestions"]["order"]): Promise<Preview> {
  for (let attempt = 0; ; attempt++) {
    const preview = await client.ingestions.order.mutate({ ...wish, dryRun: true });
    if (preview.counting === 0) return preview;
    if (attempt === 0) note("Some input has changed. Waiting for it to be counted.");
    await sleep(1000);
  }
}

function describeOrder({ note, periods, totals, zone, periodSize }: Preview): string {
  // Every emptying is listed, since that is what a yes confirms.
  const notable = [
    ...periods.filter(({ effect }) => effect === "empty"),
    ...periods.filter(({ effect, reason }) => effect !== "empty" && reason).slice(0, 10),
  ];
  const rows = notable.map(({ start, effect, rows, reason }) => [
    label(Date.parse(start), zone, periodSize),
    effect,
    rows,
    reason,
  ]);
  return sections(note, totals.join("\n"), rows.length > 0 && table(["PERIOD", "EFFECT", "ROWS NOW", "WHY"], rows));
}

async function undo(run: string, options: Confirming): Promise<void> {
  const client = api();
  const preview = await client.ingestions.undo.mutate({ run, dryRun: true });
  const { name, effect } = preview;
  if (options.dryRun) return print(options, preview, () => effect);

  note(effect);
  await confirm("Undo the run?", options);
  const started = await client.ingestions.undo.mutate({ run });
  if (!options.wait) return print(options, started, () => `Started. Follow it with: henge status ${name}`);
  await waitFor(client, name, options);
  const error = (await client.ingestions.runs.query({ name })).find(({ id }) => id === started.id)?.error;
  if (error) throw new HengeError("conflict", `The undo failed: ${error}`);
}
