import pLimit from "p-limit";
import type { Folders } from "../model/dataset";
import { messageOf } from "../model/errors";
import type { Listing } from "../model/partition";
import { folderTree } from "./folder-tree";
import type { Source, Store } from "./source";

/** Partitions as folders of any store. */
export function folderSource(store: Store, folders: Folders): Source {
  const orError = (folder: () => string, listing: Promise<Listing>) =>
    listing.catch((error: unknown): Listing => ({ folder: folder(), found: "error", error: messageOf(error) }));

  return {
    inputSource: (files) => store.inputSource(files),

    async list(partitions) {
      if (folders.snapshots) {
        const snapshot = await orError(() => store.locate(folders.path), newestSnapshot(store, folders));
        return partitions.map(() => snapshot);
      }
      const tree = folderTree(store, folders);
      const listingAt = tree.lister(partitions.map(({ start }) => start));
      return pLimit(8).map(partitions, ({ start }) => orError(() => tree.locate(start), listingAt(start)));
    },
  };
}

/** The partitions that exist, ready or not, newest first. */
export async function* newestFirst(store: Store, folders: Folders, before?: number) {
  const tree = folderTree(store, folders);
  const listingAt = tree.lister([]);
  for await (const time of tree.times(before)) {
    const listing = await listingAt(time);
    if (listing.found === "files") yield { ...listing, time };
  }
}

/** Snapshots are seen as one partition that is rewritten whenever a newer one is ready. */
async function newestSnapshot(store: Store, folders: Folders): Promise<Listing> {
  let newest: Listing | undefined;
  for await (const { time, ...listing } of newestFirst(store, folders)) {
    if (!listing.lacking) return { ...listing, snapshot: time };
    newest ??= listing;
  }
  return newest ?? { folder: store.locate(folders.path), found: "nothing" };
}
