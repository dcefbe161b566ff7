import type { Command } from "commander";
import type { Outputs } from "../api/router";
import { oneOf, wholeNumber } from "./arguments";
import { api } from "./client";
import { type Output, print, table } from "./output";

export function showCredentials(output: Output, email: string, { password, apiKey }: Outputs["people"]["add"]): void {
  print(
    output,
    { password, apiKey },
    () => `Added ${email}. These are shown only once.\n\nPassword  ${password}\nAPI key   ${apiKey}`,
  );
}

export function addPeopleCommands(program: Command): void {
  program
    .command("user")
    .description("manage who can sign in")
    .command("add")
    .description("add a user, and print their password and API key")
    .argument("<email>")
    .requiredOption("--role <role>", "admin or member", oneOf(["admin", "member"]))
    .option("--team <team>", "their team, which is created if new", "default")
    .action(async (email: string, options: Output & { role: "admin" | "member"; team: string }) => {
      showCredentials(options, email, await api().people.add.mutate({ email, role: options.role, team: options.team }));
    });

  program
    .command("audit")
    .description("list who changed what, newest first")
    .option("--limit <n>", "how many entries", wholeNumber(1, 1000), 50)
    .action(async (options: Output & { limit: number }) => {
      const entries = await api().people.audit.query({ limit: options.limit });
      print(options, entries, () =>
        table(
          ["WHEN", "WHO", "DID", "TO"],
          entries.map(({ at, actor, action, subject }) => [at, actor, action, subject]),
        ),
      );
    });
}
