export type ErrorCode = "invalid" | "unauthenticated" | "forbidden" | "not-found" | "conflict" | "unavailable";

/** A failure that people can act on: its message names the cause and the next step, and is shown as it is. */
export class HengeError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = "HengeError";
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` that Node puts on system errors, such as ENOENT. */
export const systemCodeOf = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;

/** One thing wrong with a manifest. `path` leads to the key, starting from the manifest's place in its list. */
export interface Problem {
  path: (string | number)[];
  message: string;
}

export class InvalidManifests extends HengeError {
  constructor(readonly problems: Problem[]) {
    super("invalid", problems.map((problem) => problem.message).join("\n"));
  }
}

export const invalid = (path: Problem["path"], message: string) => new InvalidManifests([{ path, message }]);
