import { render } from "../../src/model/path-template";

export const hourMs = 3_600_000;
export const path = "{yyyy}{MM}{dd}{HH}";

/**
 * Writes, spoils and deletes hourly partitions, a file operation at a time. It remembers every complete version of
 * each, which is the truth that Henge is held to.
 */
export function producer(store, random, starts) {
  const partitions = starts.map((start) => ({
    start,
    folder: render(path, start, "UTC"),
    versions: [],
    current: null,
    steps: [],
    isDeleted: false,
  }));
  const counters = { bytesWritten: 0 };
  let ids = 0;

  function rowsFor({ start }, n) {
    return Array.from({ length: n }, (_, index) => {
      // Always one of its own. The rest may be late, early, far from home or out of range.
      const away = index === 0 || random.chance(0.7) ? 0 : random.pick([-1, -1, -1, 1, -3, 2, -400]);
      const ts = new Date(start + away * hourMs + random.int(0, hourMs - 1)).toISOString();
      return { id: ++ids, from: start, ts, country: "US", amount: 1, is_test: index > 0 && random.chance(0.15) };
    });
  }

  const fileOf = (rows, extra = "") => ({ rows, text: rows.map((row) => `${JSON.stringify(row)}\n`).join("") + extra });
  const contents = {
    good: (partition) =>
      Array.from({ length: random.int(1, 3) }, () =>
        fileOf(rowsFor(partition, random.int(1, 4)), random.chance(0.1) ? "\n" : ""),
      ),
    empty: () => Array.from({ length: random.int(0, 2) }, () => fileOf([])),
    corrupt: (partition) => [
      ...(random.chance(0.5) ? [fileOf(rowsFor(partition, 2))] : []),
      fileOf(
        [],
        random.pick([
          "<html>\n</html>\n",
          '{"ts":"n/a","country":"US","amount":1}\n',
          `${JSON.stringify({ ...rowsFor(partition, 1)[0], amount: "x" })}\n`,
        ]),
      ),
    ],
  };

  function put(partition, name, { text }) {
    counters.bytesWritten += text.length;
    store.write(`${partition.folder}/${name}`, text);
  }
  function complete(partition, kind, files) {
    partition.current = { kind, files, rows: files.flatMap(({ rows }) => rows) };
    partition.versions.push(partition.current);
    partition.isDeleted = false;
  }

  return {
    partitions,
    counters,

    write(partition, kind) {
      const files = contents[kind](partition);
      const steps = [
        () => store.remove(`${partition.folder}/_SUCCESS`),
        () => store.remove(partition.folder),
        ...files.map((file, index) => () => put(partition, `part-${index}`, file)),
        () => {
          store.write(`${partition.folder}/_SUCCESS`, "");
          complete(partition, kind, files);
        },
      ];
      // Some producers move a finished folder into place, and others write where it stands.
      partition.steps = random.chance(0.5) ? steps : [() => steps.map((step) => step())];
    },

    /** The same files with the same times, so that only the values tell one version from the other. */
    correct(partition) {
      const files = partition.current.files.map(({ rows }) => fileOf(rows.map((row) => ({ ...row, id: ++ids }))));
      for (const [index, file] of files.entries()) put(partition, `part-${index}`, file);
      store.write(`${partition.folder}/_SUCCESS`, "");
      complete(partition, "good", files);
    },

    append(partition) {
      const [file] = contents.good(partition);
      const { kind, files } = partition.current;
      put(partition, `part-${files.length}`, file);
      complete(partition, kind === "empty" ? "good" : kind, [...files, file]);
    },

    /** As retention does: file by file, with the marker first or last. */
    delete(partition) {
      const names = partition.current.files.map((_, index) => `part-${index}`);
      const paths = (random.chance(0.5) ? [...names, "_SUCCESS"] : ["_SUCCESS", ...names]).map(
        (name) => `${partition.folder}/${name}`,
      );
      const steps = [...paths, partition.folder].map((each) => () => {
        store.remove(each);
        partition.isDeleted = true;
      });
      // It may stop halfway, and stay so.
      partition.steps = steps.slice(0, random.int(1, steps.length));
    },
  };
}
