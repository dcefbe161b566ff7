import type { inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import { z } from "zod";
import { kinds } from "../model/kind";
import { periodStates } from "../model/period";
import { text } from "../model/scalars";
import { applyManifests } from "../service/catalog/apply";
import { deleteManifest } from "../service/catalog/delete";
import { describeDataset } from "../service/catalog/describe-dataset";
import { getManifests } from "../service/catalog/get";
import { cancel } from "../service/ingestion/cancel";
import { describePeriod } from "../service/ingestion/describe-period";
import { listIngestions } from "../service/ingestion/list";
import { listRuns } from "../service/ingestion/list-runs";
import { order } from "../service/ingestion/order";
import { setState } from "../service/ingestion/set-state";
import { statusOf } from "../service/ingestion/status";
import { sync } from "../service/ingestion/sync";
import { undo } from "../service/ingestion/undo";
import { addUser, newUser } from "../service/people/add-user";
import { listAudit } from "../service/people/list-audit";
import { approve } from "../service/request/approve";
import { reject, withdraw } from "../service/request/close";
import { listRequests } from "../service/request/list";
import { previewManifest, previewRevision } from "../service/request/preview";
import { router, signedIn } from "./trpc";

const name = text(200);
const time = text(40);
const named = z.strictObject({ name });
const reviewed = named.extend({ revision: z.int32().min(1) });
const kind = z.enum(kinds);
const flag = z.boolean().default(false);
const limit = z.int().min(1).max(1000).default(50);

export const appRouter = router({
  people: router({
    me: signedIn.query(({ ctx }) => ctx.actor),
    add: signedIn.input(newUser).mutation(({ ctx, input }) => addUser(ctx, input)),
    audit: signedIn.input(z.strictObject({ limit })).query(({ ctx, input }) => listAudit(ctx, input)),
  }),

  catalog: router({
    put: signedIn
      .input(z.strictObject({ manifests: z.array(z.unknown()).max(1000), dryRun: flag }))
      .mutation(({ ctx, input }) => applyManifests(ctx, input)),
    get: signedIn
      .input(z.strictObject({ kind, name: name.optional() }))
      .query(({ ctx, input }) => getManifests(ctx, input)),
    delete: signedIn.input(named.extend({ kind })).mutation(({ ctx, input }) => deleteManifest(ctx, input)),
    dataset: signedIn.input(named).query(({ ctx, input }) => describeDataset(ctx, input)),
  }),

  requests: router({
    list: signedIn.query(({ ctx }) => listRequests(ctx)),
    preview: signedIn.input(named).query(({ ctx, input }) => previewRevision(ctx, input)),
    // A mutation only because a manifest is too long for a URL.
    previewDraft: signedIn
      .input(z.strictObject({ manifest: z.unknown() }))
      .mutation(({ ctx, input }) => previewManifest(ctx, input)),
    approve: signedIn.input(reviewed).mutation(({ ctx, input }) => approve(ctx, input)),
    reject: signedIn
      .input(reviewed.extend({ reason: text(4000).trim().min(1, "Say why, so that the request can be put right.") }))
      .mutation(({ ctx, input }) => reject(ctx, input)),
    withdraw: signedIn.input(named).mutation(({ ctx, input }) => withdraw(ctx, input)),
  }),

  ingestions: router({
    list: signedIn.query(({ ctx }) => listIngestions(ctx)),
    status: signedIn
      .input(
        named.extend({
          from: z.iso.datetime().optional(),
          to: z.iso.datetime().optional(),
          state: z.enum(periodStates).optional(),
          newest: z.int32().min(0).optional(),
          skip: z.int32().min(0).optional(),
        }),
      )
      .query(({ ctx, input }) => statusOf(ctx, input)),
    period: signedIn.input(named.extend({ at: time })).query(({ ctx, input }) => describePeriod(ctx, input)),
    runs: signedIn.input(named.extend({ limit })).query(({ ctx, input }) => listRuns(ctx, input)),
    sync: signedIn.input(named.extend({ partition: time.optional() })).mutation(({ ctx, input }) => sync(ctx, input)),
    order: signedIn
      .input(
        named.extend({
          kind: z.enum(["backfill", "reindex"]),
          from: time,
          to: time,
          all: flag,
          withoutMissing: flag,
          dryRun: flag,
          confirm: text(100).optional(),
        }),
      )
      .mutation(({ ctx, input }) => order(ctx, input)),
    cancel: signedIn.input(named.extend({ id: name.optional() })).mutation(({ ctx, input }) => cancel(ctx, input)),
    undo: signedIn.input(z.strictObject({ run: name, dryRun: flag })).mutation(({ ctx, input }) => undo(ctx, input)),
    setState: signedIn
      .input(named.extend({ verb: z.enum(["pause", "resume", "retire"]) }))
      .mutation(({ ctx, input }) => setState(ctx, input)),
  }),
});

export type AppRouter = typeof appRouter;
export type Inputs = inferRouterInputs<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;
