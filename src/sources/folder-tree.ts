import { groupBy, memoize } from "es-toolkit";
import type { Folders } from "../model/dataset";
import type { InputFile, Listing } from "../model/partition";
import { foldersOf, match, render, type TimeFields, timeOf, units, unitsIn } from "../model/path-template";
import type { FolderEntry, Store } from "./source";

/** Markers, checksums and a job's temporary output. */
const isHidden = ({ name }: FolderEntry) => /^[._]/.test(name) || name.endsWith("._COPYING_");

const below = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);

const deepest = 8;

/** One look at a dataset's folders. Each is listed at most once, however many partitions lie below it. */
export function folderTree(store: Store, { path, zone, ready }: Folders) {
  const list = memoize((folder: string) => store.list(folder));
  const steps = foldersOf(path);
  const wildcardFrom = steps.findIndex(
    (step, index) => step.includes("*") && unitsIn(steps.slice(index).join()).length === 0,
  );

  const childrenOf = async (folder: string) => ((await list(folder)) ?? []).filter((entry) => !isHidden(entry));

  /** The folders that `names` lead to. Where `shared` says that others pass the same way, one listing saves many. */
  async function foldersAt(names: string[], shared: (depth: number) => boolean): Promise<string[]> {
    let folders = [""];
    for (const [depth, name] of names.entries()) {
      const next: string[] = [];
      for (const folder of folders) {
        if (name.includes("*")) {
          const matching = (await childrenOf(folder)).filter(
            (entry) => entry.kind !== "file" && match(name, entry.name),
          );
          next.push(...matching.map((entry) => below(folder, entry.name)));
        } else if (!shared(depth) || (await namesIn(folder)).has(name)) next.push(below(folder, name));
      }
      folders = next;
    }
    return folders;
  }
  const namesIn = memoize(async (folder: string) => new Set((await list(folder))?.map(({ name }) => name)));

  async function filesBelow(folder: string, depth = 0): Promise<InputFile[]> {
    if (depth > deepest) throw new Error(`its folders are nested more than ${deepest} deep`);
    const found = (await childrenOf(folder)).map(async (entry) => {
      if (entry.kind === "refused") throw new Error(entry.why);
      return entry.kind === "file" ? fileOf(entry) : filesBelow(below(folder, entry.name), depth + 1);
    });
    return (await Promise.all(found)).flat();
  }

  /** A job that writes `day=1/region=*` leaves one marker, in `day=1`. Separate jobs leave one each. */
  async function markerOf(folder: string, marker: string): Promise<InputFile | undefined> {
    const places = wildcardFrom < 0 ? [folder] : [folder, folder.split("/").slice(0, wildcardFrom).join("/")];
    for (const place of places) {
      const entry = (await list(place))?.find(({ name }) => name === marker);
      if (entry?.kind === "file") return fileOf(entry);
    }
    return undefined;
  }

  async function listing(names: string[], shared: (depth: number) => boolean): Promise<Listing> {
    const folder = store.locate(names.join("/"));
    const folders = [];
    for (const each of await foldersAt(names, shared)) if (await list(each)) folders.push(each);
    if (folders.length === 0) return { folder, found: "nothing" };

    const markers = new Map<string, InputFile>();
    let lacking: string | null = null;
    let files: InputFile[] = [];
    for (const each of folders) {
      const marker = "marker" in ready && (await markerOf(each, ready.marker));
      if (marker) markers.set(marker.path, marker);
      else if ("marker" in ready) lacking ??= `${store.locate(each)} has no ${ready.marker} yet`;
      files = files.concat(await filesBelow(each));
    }
    files = files.filter(({ path }) => !markers.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
    return { folder, found: "files", files, markers: [...markers.values()], lacking };
  }

  const namesAt = (time: number) => steps.map((step) => render(step, time, zone));

  return {
    locate: (time: number) => store.locate(namesAt(time).join("/")),

    /** Prepares to list the partitions that start at these times, and gives the function that lists one. */
    lister(times: number[]): (time: number) => Promise<Listing> {
      const names = new Map(times.map((time) => [time, namesAt(time)]));
      const prefix = (each: string[], depth: number) => each.slice(0, depth).join("/");
      const siblings = steps.map((_, depth) => {
        const groups = Object.entries(groupBy([...names.values()], (each) => `/${prefix(each, depth)}`));
        return new Map(groups.map(([parent, group]) => [parent, new Set(group.map((each) => each[depth])).size]));
      });
      return (time) => {
        const own = names.get(time) ?? namesAt(time);
        return listing(own, (depth) => (siblings[depth]?.get(`/${prefix(own, depth)}`) ?? 0) > 1);
      };
    },

    /** The times that folders exist for, newest first, opening only as many folders as that takes. */
    async *times(before = Infinity): AsyncGenerator<number> {
      const rank = (fields: TimeFields) =>
        units.reduce((sum, unit) => sum * 100 + (fields[unit] ?? (unit === "year" ? 9999 : 99)), 0);
      const queue = [{ folder: "", depth: 0, fields: {} as TimeFields }];
      let last = before;
      for (let at = queue.pop(); at; at = queue.pop()) {
        const step = steps[at.depth];
        if (step === undefined) {
          const time = unitsIn(path).length > 0 ? timeOf(at.fields, zone) : 0;
          if (time === undefined || time >= last) continue;
          last = time;
          yield time;
          continue;
        }
        const names = /[*{]/.test(step)
          ? (await childrenOf(at.folder)).filter(({ kind }) => kind === "folder").map(({ name }) => name)
          : [step];
        for (const name of names) {
          const fields = match(step, name, at.fields);
          if (fields) queue.push({ folder: below(at.folder, name), depth: at.depth + 1, fields });
        }
        queue.sort((a, b) => rank(a.fields) - rank(b.fields));
      }
    },
  };
}

const fileOf = ({ path, size, stamp }: InputFile): InputFile => ({ path, size, stamp });
