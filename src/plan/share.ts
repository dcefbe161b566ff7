import { sumBy } from "es-toolkit";
import type { InputFile } from "../model/partition";
import type { Span } from "../model/span";

/** A task's start-up costs more than a small partition, so work is shared up to these limits. */
export const runLimits = { bytes: 64 * 2 ** 20, files: 2000, spans: 1000 };

export interface Share {
  span: Span;
  files: InputFile[];
  /** Only equals share a run. */
  group: string;
  /** The most that may share a run with this one in it. */
  limit: number;
}

/** Packs work into runs, newest first. A file that two periods need is read, and counted against the limits, once. */
export function share<T extends Share>(work: T[], { adjacentOnly }: { adjacentOnly(first: T): boolean }): T[][] {
  const runs: T[][] = [];
  const filling = new Map<string, { items: T[]; files: Set<InputFile>; bytes: number }>();
  for (const item of work.toSorted((a, b) => b.span.start - a.span.start)) {
    const group = `${item.group} ${item.limit}`;
    let run = filling.get(group);
    const added = item.files.filter((file) => !run?.files.has(file));
    const fits =
      run !== undefined &&
      run.items.length < Math.min(runLimits.spans, item.limit) &&
      (!adjacentOnly(item) || run.items.at(-1)?.span.start === item.span.end) &&
      (added.length === 0 ||
        (run.bytes + bytesOf(added) <= runLimits.bytes && run.files.size + added.length <= runLimits.files));
    if (!run || !fits) {
      run = { items: [], files: new Set(), bytes: 0 };
      filling.set(group, run);
      runs.push(run.items);
    }
    run.items.push(item);
    run.bytes += bytesOf(fits ? added : item.files);
    for (const file of item.files) run.files.add(file);
  }
  return runs;
}

const bytesOf = (files: InputFile[]) => sumBy(files, (file) => file.size);
