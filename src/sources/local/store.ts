import type { Dirent } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import type { ConnectionManifest } from "../../model/connection";
import { systemCodeOf } from "../../model/errors";
import type { FolderEntry, Store } from "../source";

const orNull = <T>(promise: Promise<T>): Promise<T | null> =>
  promise.catch((error: unknown) => {
    if (systemCodeOf(error) === "ENOENT") return null;
    throw systemCodeOf(error) === "ENOTDIR" ? new Error("it is a file, and a partition is a folder") : error;
  });

const isInside = (root: string, path: string) => join(path, sep).startsWith(join(root, sep));

/** A folder that Henge and every Druid process see at the same path. */
export function localStore({ root }: ConnectionManifest): Store {
  const locate = (folder: string) => resolve(root, folder);

  async function entryOf(dirent: Dirent, folder: string, realRoot: string): Promise<FolderEntry[]> {
    const { name } = dirent;
    const path = join(folder, name);
    if (dirent.isDirectory()) return [{ name, kind: "folder" }];
    if (dirent.isSymbolicLink()) {
      const target = await realpath(path).catch(() => null);
      if (!target) return [{ name, kind: "refused", why: `${path} is a link to nothing` }];
      if (!isInside(realRoot, target))
        return [{ name, kind: "refused", why: `${path} is a link out of the connection's root` }];
    }
    const found = await orNull(stat(path));
    // Node cannot spell a name that is not UTF-8. Any other file that is not there has just been deleted.
    if (!found)
      return name.includes("\uFFFD") ? [{ name, kind: "refused", why: `the name of ${path} is not UTF-8` }] : [];
    if (found.isDirectory()) return [{ name, kind: "folder" }];
    if (!found.isFile()) return [{ name, kind: "refused", why: `${path} is not an ordinary file` }];
    return [{ name, kind: "file", path, size: found.size, stamp: String(found.mtimeMs) }];
  }

  return {
    locate,

    async list(folder) {
      // A root that is gone is a disk that is not mounted, not a dataset that was deleted.
      const realRoot = await orNull(realpath(root));
      if (!realRoot) throw new Error(`the connection's root, ${root}, does not exist`);
      const real = await orNull(realpath(locate(folder)));
      if (real && !isInside(realRoot, real)) throw new Error("it is a link out of the connection's root");
      const dirents = real && (await orNull(readdir(real, { withFileTypes: true })));
      if (!dirents) return null;
      return (await Promise.all(dirents.map((dirent) => entryOf(dirent, locate(folder), realRoot)))).flat();
    },

    inputSource: (files) => ({ type: "local", files: files.map(({ path }) => path), systemFields: ["__file_path"] }),
  };
}
