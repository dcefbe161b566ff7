import { type InputFile, isUncounted, type Partition } from "../model/partition";
import type { Input, Period } from "../model/period";
import type { Retry } from "../model/retry";
import { type Share, share } from "./share";
import type { Surroundings } from "./surroundings";

export interface Target {
  period: Period;
  inputs: Input[];
  rows: number;
}

/** A run that should start when there is a slot for it. */
export interface Proposal {
  kind: "census" | "load" | "emptying" | "reindex";
  live: boolean;
  targets: Target[];
  /** The partitions that must not change under it, and those of their files that it reads. */
  partitions: Partition[];
  files: InputFile[];
}

/** What one period or partition needs of a run. */
export type Work = Share & Omit<Proposal, "targets"> & { target?: Target };

const limitOf = ({ retry }: { retry: Retry | null }) => retry?.shareLimit ?? Infinity;

export function censusOf(partition: Partition): Work {
  const live = partition.live && isUncounted(partition);
  const files = partition.files.filter(({ size }) => size > 0);
  return {
    kind: "census",
    live,
    partitions: [partition],
    files,
    span: partition,
    group: `census ${live}`,
    limit: limitOf(partition),
  };
}

export function workFor(target: Target, next: "load" | "reindex", { related, countIn }: Surroundings): Work {
  const { period, inputs, rows } = target;
  const { live, entry } = period;
  const common = { target, live, span: period, limit: limitOf(period) };
  if (next === "reindex")
    return { ...common, kind: next, partitions: [], files: [], group: `reindex ${entry?.revision}` };
  const kind = rows > 0 ? "load" : "emptying";
  const read = new Set(inputs.map((input) => input.partition));
  const partitions = related.filter(({ start }) => read.has(start));
  // Of a neighbour, only the files that hold rows for this period.
  const files = partitions.flatMap(
    (partition) => countIn(partition)?.files.flatMap((index) => partition.files[index] ?? []) ?? [],
  );
  return { ...common, kind, partitions, files, group: `${kind} ${live}` };
}

export function proposalsFor(work: Work[], readsDruid: boolean): Proposal[] {
  // A task reads segments by one interval, so a gap between its periods would be read for nothing.
  const runs = share(work, { adjacentOnly: ({ kind }) => readsDruid || kind === "reindex" });
  const proposals = runs.map((items): Proposal => {
    const { kind, live } = items[0] as Work;
    return {
      kind,
      live,
      targets: items.flatMap(({ target }) => target ?? []),
      partitions: [...new Set(items.flatMap(({ partitions }) => partitions))],
      files: [...new Set(items.flatMap(({ files }) => files))],
    };
  });
  return proposals.sort((a, b) => Number(b.live) - Number(a.live));
}
