import { HengeError } from "../model/errors";

/** Aborts on Ctrl-C, `kill` or a closed terminal, in place of dying, so that the caller can clean up. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () =>
      controller.abort(new HengeError("unavailable", "Interrupted. Whatever was started has been stopped.")),
    );
  }
  // After SIGHUP there is no terminal to write to.
  process.stderr.on("error", () => {});
  return controller.signal;
}
