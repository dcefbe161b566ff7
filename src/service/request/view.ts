import type { Revision, User } from "../../generated/prisma/client";
import { summarize } from "../../model/summary";
import { ingestionOf, settingsOf } from "../db/json";
import type { Actor } from "../people/actor";
import { whyNot } from "./rules";

export const withPeople = { requestedBy: true, reviewedBy: true } as const;

type Row = Revision & { requestedBy: User; reviewedBy: User | null };

/** A revision as people see it, beside the one that runs. */
export function viewOf(revision: Row, running: Revision | undefined, actor: Actor, admins: number) {
  const manifest = ingestionOf(revision);
  const before = new Map(running && running.number !== revision.number ? summarize(settingsOf(running)) : []);
  return {
    name: manifest.name,
    revision: revision.number,
    state: revision.state,
    manifest,
    requestedBy: revision.requestedBy.email,
    requestedAt: revision.requestedAt.toISOString(),
    reviewedBy: revision.reviewedBy?.email ?? null,
    reason: revision.rejectionReason,
    summary: summarize(settingsOf(revision)).map(([topic, text]) => {
      const was = before.get(topic);
      return { topic, text, was: was === text ? undefined : was };
    }),
    /** Whether approving it would leave loaded periods outdated. */
    outdates: running !== undefined && settingsOf(running).shape !== settingsOf(revision).shape,
    whyNot: whyNot(actor, revision.requestedById, admins),
  };
}
