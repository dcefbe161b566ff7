import pLimit from "p-limit";
import type { Logger } from "pino";
import { DruidUnavailable } from "../../druid/http";
import { HengeError, messageOf } from "../../model/errors";
import { inspectAll } from "./inspect";
import { Superseded } from "./ledger";
import { look } from "./look";
import type { OpenPass } from "./open-pass";
import { type Planned, reconcile } from "./reconcile";

/** While a run is open, Druid is asked about it this often. */
const followEveryMs = 150;
const inspectEveryMs = 5 * 60_000;

export interface Worker {
  /** Starts a pass, or another after the one under way. */
  wake(): void;
  /** Does `work` in turn with the passes, and follows it with one. */
  act<T>(work: (pass: OpenPass) => Promise<T>): Promise<T>;
  /** What keeps its passes from doing their work, if anything. */
  trouble(): string | null;
  stop(): Promise<void>;
}

/** Runs one ingestion's passes, one at a time. Each ingestion has its own, so a slow one delays no other. */
export function workerFor(
  open: () => Promise<OpenPass | null>,
  nextLooks: (now: number, hasSpare: boolean) => Promise<number[]>,
  log: Logger,
): Worker {
  const inTurn = pLimit(1);
  let planned: Planned | undefined;
  let plannedAt = 0;
  let inspectedAt = 0;
  let failure: string | null = null;
  let follow: NodeJS.Timeout | undefined;
  let isWaking = false;
  let isStopped = false;

  async function finish(pass: OpenPass) {
    planned = await reconcile(pass, pass.cluster.trouble, planned);
    plannedAt = performance.now();
    failure = null;
    clearTimeout(follow);
    if (planned.hasOpenRuns && !planned.trouble && !isStopped) follow = setTimeout(wake, followEveryMs);
  }

  async function routinePass() {
    isWaking = false;
    const pass = isStopped ? null : await open();
    if (!pass) return;
    if (pass.ledger.state === "retired") return finish(pass);
    // Another's listing will do only if it is newer than all that the ledger has seen.
    const source = pass.ledger.version === planned?.version ? pass.sourceSince(plannedAt) : pass.source;
    await look({ ...pass, source }, await nextLooks(pass.now(), pass.hasSpareBudget()));
    await finish(pass);
    if (pass.now() > inspectedAt + inspectEveryMs && pass.ledger.claimed && !pass.cluster.trouble) {
      await inspectAll(pass);
      inspectedAt = pass.now();
    }
  }

  /** Whatever went wrong, the next sweep starts afresh from the ledger. */
  function note(error: unknown) {
    if (error instanceof Superseded || error instanceof DruidUnavailable) return;
    if (failure !== messageOf(error)) log.error({ err: error }, "A pass failed");
    failure = messageOf(error);
  }

  function wake() {
    if (isWaking || isStopped) return;
    isWaking = true;
    inTurn(routinePass).catch(note);
  }

  return {
    wake,

    act: (work) =>
      inTurn(async () => {
        for (let attempt = 1; ; attempt++) {
          const pass = await open();
          if (!pass)
            throw new HengeError(
              "conflict",
              "The ingestion has no approved revision yet. An admin must approve its request first.",
            );
          try {
            const result = await work(pass);
            await finish(pass).catch(note);
            return result;
          } catch (error) {
            if (!(error instanceof Superseded)) throw error;
            if (attempt === 20) throw new HengeError("conflict", "The ingestion kept changing meanwhile. Try again.");
          }
        }
      }),

    trouble: () =>
      planned?.trouble ??
      (failure && "Henge's last pass over this ingestion failed, and is being tried again. Its log has the cause."),

    async stop() {
      isStopped = true;
      clearTimeout(follow);
      await inTurn(async () => {});
    },
  };
}
