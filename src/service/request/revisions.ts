import type { Prisma } from "../../generated/prisma/client";
import type { Tx } from "../db/database";

/** The revisions that match and that run or await review, each with its ingestion's name. */
export async function currentRevisions(tx: Tx, where: Prisma.RevisionWhereInput) {
  const rows = await tx.revision.findMany({
    where: { ...where, state: { in: ["pending", "approved"] } },
    include: { ingestion: true },
    orderBy: { number: "desc" },
  });
  return rows
    .filter(({ state, number, ingestion }) => state === "pending" || number === ingestion.approved)
    .map((row) => ({ ...row, name: row.ingestion.name }));
}

/** Matches the revisions that are derived from an ingestion's datasource. */
export const readersOf = ({
  clusterName,
  datasource,
}: {
  clusterName: string;
  datasource: string;
}): Prisma.RevisionWhereInput => ({
  ingestion: { clusterName },
  settings: { path: ["source", "datasource"], equals: datasource },
});
