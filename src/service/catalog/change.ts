import type { Db, Tx } from "../db/database";

/**
 * A transaction that has the catalog to itself. `version` is the catalog's just before it, so that work which was
 * prepared outside can tell whether anything has changed since.
 */
export const changeCatalog = <T>(db: Db, change: (tx: Tx, version: number) => Promise<T>): Promise<T> =>
  db.$transaction(async (tx) => {
    const { catalogVersion } = await tx.install.update({
      where: { id: 1 },
      data: { catalogVersion: { increment: 1 } },
    });
    return change(tx, catalogVersion - 1);
  });
