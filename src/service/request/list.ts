import type { Context } from "../henge";
import { ownedBy } from "../people/actor";
import { countAdmins } from "./rules";
import { viewOf, withPeople } from "./view";

/** The open requests that the actor may see, oldest first. */
export async function listRequests({ db, actor }: Context) {
  const running = { where: { state: "approved" }, orderBy: { number: "desc" }, take: 1 } as const;
  const requests = await db.revision.findMany({
    where: { state: "pending", ingestion: ownedBy(actor) },
    include: { ...withPeople, ingestion: { include: { revisions: running } } },
    orderBy: { requestedAt: "asc" },
  });
  const admins = await countAdmins(db);
  return requests.map((request) => viewOf(request, request.ingestion.revisions[0], actor, admins));
}
