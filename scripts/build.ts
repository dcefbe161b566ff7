import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { build } from "esbuild";

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };
// Their chatter goes to standard error, which keeps `npm pack --json` readable.
const run = (command: string, ...args: string[]) => execFileSync(command, args, { env, stdio: ["ignore", 2, 2] });

run("prisma", "generate");
await rm("dist", { recursive: true, force: true });
// Split, so that a command which only calls the API does not load the server.
await build({
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
run("next", "build");
