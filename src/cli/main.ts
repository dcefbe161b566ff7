import { Command } from "commander";
import { messageOf } from "../model/errors";
import { addCatalogCommands } from "./catalog";
import { addIngestionCommands } from "./ingestions";
import { addOrderCommands } from "./orders";
import { note } from "./output";
import { addPeopleCommands } from "./people";
import { addRequestCommands } from "./requests";
import { addServerCommands } from "./server";

const program = new Command("henge")
  .description("Keeps datasets loaded in Apache Druid, exactly.")
  .showHelpAfterError("Add --help to see how the command is used.")
  .addHelpText(
    "after",
    "\nAll but the first group call a running Henge, named by HENGE_URL, with the key in HENGE_API_KEY.",
  );

addServerCommands(program.commandsGroup("Run Henge:"));
addCatalogCommands(program.commandsGroup("Describe data:"));
addRequestCommands(program.commandsGroup("Review requests:"));
addIngestionCommands(program.commandsGroup("Follow an ingestion:"));
addOrderCommands(program.commandsGroup("Load again:"));
addPeopleCommands(program.commandsGroup("Administer:"));

const leavesOf = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];
for (const command of leavesOf(program)) command.option("--json", "print one JSON value, for programs");

// `henge status | head` closes the pipe early, and that is no failure.
process.stdout.on("error", () => process.exit());

await program.parseAsync().catch((error: unknown) => {
  note(messageOf(error));
  process.exitCode = 1;
});
