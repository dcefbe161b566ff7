import type { Command } from "commander";
import type { Outputs } from "../api/router";
import { count } from "../model/words";
import { wholeNumber } from "./arguments";
import { api } from "./client";
import { type Output, print, sections, table } from "./output";

type Reviewing = Output & { revision: number };

export function addRequestCommands(program: Command): void {
  program
    .command("requests")
    .description("list the requests that await review")
    .action(async (options: Output) => {
      const requests = await api().requests.list.query();
      print(options, requests, () => sections(...requests.map(describeRequest)) || "No request awaits review.");
    });

  program
    .command("preview")
    .summary("show what an ingestion's newest revision would load")
    .description(
      "Show sample rows, problems and an estimate for an ingestion's newest revision. --json adds the Druid spec.",
    )
    .argument("<name>", "the ingestion")
    .action(async (name: string, options: Output) => {
      const preview = await api().requests.preview.query({ name });
      print(options, preview, () => describePreview(preview));
    });

  const reviewing = (verb: string) =>
    program
      .command(verb)
      .argument("<name>", "the ingestion")
      .requiredOption(
        "--revision <n>",
        "the revision that you reviewed, as `henge requests` shows it",
        wholeNumber(1, 1_000_000),
      );

  reviewing("approve")
    .description("approve a request, so that it starts to load")
    .action(async (name: string, { revision, ...output }: Reviewing) => {
      await api().requests.approve.mutate({ name, revision });
      print(
        output,
        { name, revision, state: "approved" },
        () => `Approved revision ${revision} of ${name}. Follow it with: henge sync ${name} --wait`,
      );
    });

  reviewing("reject")
    .description("reject a request")
    .requiredOption("--reason <text>", "what whoever asked should change")
    .action(async (name: string, { revision, reason, ...output }: Reviewing & { reason: string }) => {
      await api().requests.reject.mutate({ name, revision, reason });
      print(output, { name, revision, state: "rejected" }, () => `Rejected revision ${revision} of ${name}.`);
    });

  program
    .command("withdraw")
    .description("take back your own request")
    .argument("<name>", "the ingestion")
    .action(async (name: string, options: Output) => {
      await api().requests.withdraw.mutate({ name });
      print(options, { name, state: "withdrawn" }, () => `Withdrew the request for ${name}.`);
    });
}

function describeRequest({
  name,
  revision,
  requestedBy,
  manifest,
  summary,
}: Outputs["requests"]["list"][number]): string {
  const rows = summary.map(({ topic, text, was }) => [
    `  ${topic}`,
    was === undefined ? text : `${text}   (was: ${was})`,
  ]);
  const purpose = manifest.description ? [["  Purpose", manifest.description]] : [];
  return `${name}, revision ${revision}, from ${requestedBy} for team ${manifest.team}${table(["", ""], [...purpose, ...rows])}`;
}

function describePreview({
  name,
  revision,
  sampledFrom,
  rows,
  problems,
  estimate,
}: Outputs["requests"]["preview"]): string {
  const columns = Object.keys(rows[0] ?? {});
  const cellOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  return sections(
    `${name}, revision ${revision}${sampledFrom ? `, from a sample of ${sampledFrom}` : ""}`,
    rows.length > 0 &&
      table(
        columns,
        rows.map((row) => columns.map((column) => cellOf(row[column]))),
      ),
    estimate &&
      `Of ${count(estimate.sampledRows, "sampled row")}, ${estimate.loadedRows} would load, and be stored as ${estimate.storedRows}.`,
    problems.length > 0
      ? `Problems:\n${problems.map((problem) => `- ${problem}`).join("\n")}`
      : "The sample shows no problem.",
  );
}
