import { isTRPCClientError } from "@trpc/client";
import type { Command } from "commander";
import type { AppRouter } from "../api/router";
import { HengeError } from "../model/errors";
import { type Kind, kinds } from "../model/kind";
import { oneOf } from "./arguments";
import { api } from "./client";
import { confirm, type Output, print, sections, table } from "./output";

const kindHelp = kinds.join(", ").toLowerCase();

export function addCatalogCommands(program: Command): void {
  program
    .command("apply")
    .summary("create or update what a file describes")
    .description(
      "Create or update what a file describes, all or nothing. A new or changed ingestion becomes a request.",
    )
    .requiredOption("-f, --file <file>", "YAML or JSON manifests; - reads standard input")
    .option("--dry-run", "check the file and say what would change")
    .action(async (options: Output & { file: string; dryRun?: boolean }) => {
      const { readManifestFile } = await import("./manifest-file");
      const { manifests, locate } = await readManifestFile(options.file);
      const outcomes = await api()
        .catalog.put.mutate({ manifests, dryRun: options.dryRun })
        .catch((error: unknown) => {
          const problems = isTRPCClientError<AppRouter>(error) && error.data?.problems;
          throw problems
            ? new HengeError("invalid", `${problems.map(locate).join("\n")}\nNothing was applied.`)
            : error;
        });
      const rows = outcomes.map(({ kind, name, action, revision, note }) => [kind, name, action, revision, note]);
      print(options, outcomes, () =>
        sections(
          table(["KIND", "NAME", "RESULT", "REVISION", ""], rows),
          options.dryRun && "A dry run: nothing was changed.",
        ),
      );
    });

  program
    .command("get")
    .description("print manifests that `apply` accepts")
    .argument("<kind>", kindHelp, oneOf(kinds))
    .argument("[name]", "all that you can see, if left out")
    .action(async (kind: Kind, name: string | undefined, options: Output) => {
      const manifests = await api().catalog.get.query({ kind, name });
      const { stringify } = await import("yaml");
      const documents = manifests.map((manifest) => stringify(manifest));
      print(
        options,
        name ? manifests[0] : manifests,
        () => documents.join("---\n").trimEnd() || `# There is no ${kind.toLowerCase()} yet.`,
      );
    });

  program
    .command("delete")
    .summary("remove what nothing depends on")
    .description("Remove what nothing depends on, or a retired ingestion's history. Data in Druid and in stores stays.")
    .argument("<kind>", kindHelp, oneOf(kinds))
    .argument("<name>")
    .option("--yes", "do not ask")
    .action(async (kind: Kind, name: string, options: Output & { yes?: boolean }) => {
      await api().catalog.get.query({ kind, name });
      await confirm(`Delete ${kind.toLowerCase()} ${name}?`, options);
      await api().catalog.delete.mutate({ kind, name });
      print(options, { kind, name, action: "deleted" }, () => `Deleted ${kind.toLowerCase()} ${name}.`);
    });
}
