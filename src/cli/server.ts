import { once } from "node:events";
import type { Command } from "commander";
import { wholeNumber } from "./arguments";
import { note, type Output, print, table } from "./output";
import { showCredentials } from "./people";
import { stopSignal } from "./signals";

/** These load the server's modules only when they run, so that the other commands start at once. */
export function addServerCommands(program: Command): void {
  const withData = (name: string) =>
    program
      .command(name)
      .option("--data-dir <dir>", "where the embedded database lives, unless DATABASE_URL is set", "henge-data");
  const whereabouts = (dataDir: string) => ({ dataDir, databaseUrl: process.env.DATABASE_URL || undefined });

  withData("init")
    .description("create the database and the first admin")
    .requiredOption("--admin <email>", "the first admin's email address")
    .action(async (options: Output & { dataDir: string; admin: string }) => {
      const { init } = await import("../api/serve");
      showCredentials(options, options.admin, await init(whereabouts(options.dataDir), options.admin));
    });

  withData("serve")
    .description("serve the pages and the API, and run the poller")
    .option("--port <port>", "the port to listen on; 0 picks a free one", wholeNumber(0, 65_535), 4700)
    .option("--host <host>", "the address to listen on", "127.0.0.1")
    .option("--public-url <url>", "where browsers reach Henge, if through a proxy", (typed) => new URL(typed).origin)
    .action(async (options: Output & { dataDir: string; port: number; host: string; publicUrl?: string }) => {
      const stop = stopSignal();
      const { serve } = await import("../api/serve");
      const { url, close } = await serve(whereabouts(options.dataDir), options);
      print(options, { url }, () => `Henge is at ${url}`);
      if (!stop.aborted) await once(stop, "abort");
      await close();
      // Next.js keeps timers of its own.
      process.exit();
    });

  const sandbox = program.command("sandbox").description("run a real Druid on this machine, to try Henge with");
  sandbox
    .command("up")
    .description("start Druid on free loopback ports, and return when it answers")
    .requiredOption("--dir <dir>", "where its data, logs and sandbox.yaml go")
    .option("--forked", "run each task in a JVM of its own, as most clusters do")
    .action(async (options: Output & { dir: string; forked?: boolean }) => {
      const { sandboxUp } = await import("../../sandbox/sandbox");
      const urls = await sandboxUp(options.dir, { forked: options.forked, progress: note, signal: stopSignal() });
      print(
        options,
        urls,
        () => `${table(["PROCESS", "URL"], Object.entries(urls))}\n\nNext: henge apply -f ${options.dir}/sandbox.yaml`,
      );
    });
  sandbox
    .command("down")
    .description("stop it; its data stays")
    .requiredOption("--dir <dir>", "as given to `sandbox up`")
    .action(async (options: Output & { dir: string }) => {
      const { sandboxDown } = await import("../../sandbox/sandbox");
      const stopped = await sandboxDown(options.dir);
      print(options, { stopped }, () =>
        stopped.length > 0 ? `Stopped ${stopped.join(", ")}.` : `No sandbox is running in ${options.dir}.`,
      );
    });
}
