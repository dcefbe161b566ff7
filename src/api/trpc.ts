import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from "@trpc/server";
import { ZodError } from "zod";
import { type ErrorCode, HengeError, InvalidManifests } from "../model/errors";
import type { Henge } from "../service/henge";
import type { Actor } from "../service/people/actor";

export interface Caller {
  henge: Henge;
  actor: Actor | null;
}

const t = initTRPC.context<Caller>().create({
  isDev: false,
  errorFormatter: ({ shape, error }) => ({
    ...shape,
    data: { ...shape.data, problems: error.cause instanceof InvalidManifests ? error.cause.problems : undefined },
  }),
});

const codes: Record<ErrorCode, TRPC_ERROR_CODE_KEY> = {
  invalid: "BAD_REQUEST",
  unauthenticated: "UNAUTHORIZED",
  forbidden: "FORBIDDEN",
  "not-found": "NOT_FOUND",
  conflict: "CONFLICT",
  unavailable: "SERVICE_UNAVAILABLE",
};

export const router = t.router;

/** The only kind of procedure. Each operation makes its own check of what this actor may do. */
export const signedIn = t.procedure.use(async ({ ctx: { henge, actor }, path, next }) => {
  if (!actor)
    throw new TRPCError({ code: "UNAUTHORIZED", message: "You are not signed in, or your API key is not valid." });
  const result = await next({ ctx: { db: henge.db, poller: henge.poller, actor } });
  if (result.ok) return result;

  const { cause, code } = result.error;
  if (cause instanceof HengeError) throw new TRPCError({ code: codes[cause.code], message: cause.message, cause });
  if (cause instanceof ZodError && code === "BAD_REQUEST") {
    throw new TRPCError({
      code,
      message: cause.issues.map((issue) => `${issue.path.join(".") || "input"}: ${issue.message}`).join("\n"),
    });
  }
  if (code !== "INTERNAL_SERVER_ERROR") return result;
  // The cause may name tables, hosts or paths.
  henge.log.error({ err: cause, path }, "An operation failed");
  throw new TRPCError({ code, message: "Henge failed unexpectedly. Its log has the cause." });
});
