import { Console } from "node:console";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type next from "next";
import { HengeError } from "../model/errors";
import { packageRoot } from "../package-root";
import type { Handler } from "./server";

/** The built Next.js app. It holds no server code: every page calls the API from the browser. */
export async function openPages(): Promise<Handler> {
  if (!existsSync(join(packageRoot, ".next", "BUILD_ID")))
    throw new HengeError("unavailable", "The pages are not built. Run `npm run build`.");
  // Next.js logs to the console even when quiet, and standard output is for results.
  globalThis.console = new Console(process.stderr);
  const createApp: typeof next = createRequire(import.meta.url)("next");
  const app = createApp({ dir: packageRoot, quiet: true });
  await app.prepare();
  return app.getRequestHandler();
}
