/** A store in memory. It passes test/contract/store.test.ts, as the local one does. */
export function modelStore() {
  const files = new Map();
  const folders = new Set([""]);
  let clock = 0;
  const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
  const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

  const store = {
    isDown: false,

    locate: (folder) => `/${folder}`,
    inputSource: (chosen) => ({ type: "local", files: chosen.map(({ path }) => path), systemFields: ["__file_path"] }),
    async list(folder) {
      if (store.isDown) throw new Error("the store is down");
      if (!folders.has(folder)) return null;
      const isChild = (path) => path !== "" && parentOf(path) === folder;
      return [
        ...[...folders].filter(isChild).map((path) => ({ name: nameOf(path), kind: "folder" })),
        ...[...files]
          .filter(([path]) => isChild(path))
          .map(([path, { text, stamp }]) => ({
            name: nameOf(path),
            kind: "file",
            path: `/${path}`,
            size: text.length,
            stamp,
          })),
      ];
    },

    read: (path) => files.get(path.slice(1))?.text,
    write(path, text) {
      for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.add(folder);
      files.set(path, { text, stamp: String(++clock) });
    },
    remove(path) {
      for (const all of [files, folders])
        for (const each of all.keys()) if (each === path || each.startsWith(`${path}/`)) all.delete(each);
    },
  };
  return store;
}
