import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { localStore } from "../../src/sources/local/store";
import { modelStore } from "../simulation/model-store";
import { tempDir } from "../support/database";

const stores = {
  async local() {
    const { dir, remove } = await tempDir();
    onTestFinished(remove);
    const write = async (path, text) => {
      await mkdir(dirname(join(dir, path)), { recursive: true });
      await writeFile(join(dir, path), text);
    };
    return {
      store: localStore({ root: dir }),
      write,
      remove: (path) => rm(join(dir, path), { recursive: true }),
      cut: remove,
    };
  },
  async model() {
    const store = modelStore();
    return { store, write: store.write, remove: store.remove, cut: () => Object.assign(store, { isDown: true }) };
  },
};

describe.each(Object.keys(stores))("the %s store", (kind) => {
  test("lists a folder's own files and folders", async () => {
    const { store, write } = await stores[kind]();
    await write("a/part", "123");
    await write("a/b/deeper", "");
    const entries = (await store.list("a")).sort((x, y) => x.name.localeCompare(y.name));
    expect(entries).toEqual([
      { name: "b", kind: "folder" },
      { name: "part", kind: "file", path: store.locate("a/part"), size: 3, stamp: expect.any(String) },
    ]);
    expect(store.inputSource([entries[1]])).toMatchObject({ systemFields: ["__file_path"] });
  });

  test("a file's stamp changes when it is rewritten at the same size, and not otherwise", async () => {
    const { store, write } = await stores[kind]();
    await write("a/part", "1");
    const before = await store.list("a");
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect(await store.list("a")).toEqual(before);
    await write("a/part", "2");
    expect(await store.list("a")).not.toEqual(before);
  });

  test("tells an empty folder from a missing one, and both from a store that is out of reach", async () => {
    const { store, write, remove, cut } = await stores[kind]();
    await write("a/part", "1");
    await remove("a/part");
    expect([await store.list("a"), await store.list("b"), await store.list("b/c")]).toEqual([[], null, null]);
    await cut();
    await expect(store.list("a")).rejects.toThrow();
  });
});
