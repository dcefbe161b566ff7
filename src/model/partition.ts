import { digest } from "./digest";
import type { Retry } from "./retry";
import type { Span } from "./span";

export interface InputFile {
  /** As Druid reports it for each row that it reads. */
  path: string;
  size: number;
  /** Changes when the file does: its modification time, or the like. */
  stamp: string;
}

/** What one look at a partition found. */
export type Listing = { folder: string } & (
  | { found: "nothing" }
  | { found: "error"; error: string }
  | {
      found: "files";
      files: InputFile[];
      markers: InputFile[];
      /** What its producer has yet to do, in words; null when it is complete. */
      lacking: string | null;
      /** Of a dataset of snapshots, the time of the one listed. */
      snapshot?: number;
    }
);

export interface RejectedRow {
  file: string;
  text: string;
  why: string;
  times: number;
}

/** A chosen column that a partition's rows lack. */
export interface Absence {
  column: string;
  file: string;
  found: string[];
  /** A header without it, or a name that differs only in case. No setting excuses that. */
  certain: boolean;
}

export interface PeriodCount {
  period: number;
  /** Zero if all its rows for the period are filtered or rejected. */
  rows: number;
  /** Positions in the partition's `files`. */
  files: number[];
}

export interface Census {
  fingerprint: string;
  shape: string;
  run: string | null;
  counts: PeriodCount[];
  /** Counted apart from the rest, which must add up to it. Blank lines are not rows. */
  read: number;
  filtered: number;
  rejected: number;
  /** Lines that Druid cannot parse, blank ones included. A load is allowed exactly this many. */
  unparseable: number;
  /** Whether every row that parses is also sound, so that a load need not check again. */
  clean: boolean;
  samples: RejectedRow[];
  absences: Absence[];
  /** Why its files cannot be read at all. */
  unreadable: string | null;
}

export interface Partition extends Span {
  state: "unseen" | "missing" | "unready" | "ready" | "deleted";
  folder: string;
  /** Why it is unready. */
  lacking: string | null;
  /** Why the last look failed. The rest then stays as it was: an unreachable store is not an empty one. */
  unreachable: string | null;
  /** These four describe it as it was when last ready. */
  fingerprint: string | null;
  files: InputFile[];
  markers: InputFile[];
  snapshot: number | null;
  /** Under `quietFor`: what it looks like now, and since when. */
  settling: { fingerprint: string; since: number } | null;
  changedAt: number;
  /** It arrived or changed while Henge was watching, so it goes before history. */
  live: boolean;
  census: Census | null;
  /** Every period that it has ever held rows for. */
  feeds: number[];
  retry: Retry | null;
}

export const unseenPartition = ({ start, end }: Span): Partition => ({
  start,
  end,
  state: "unseen",
  folder: "",
  lacking: null,
  unreachable: null,
  fingerprint: null,
  files: [],
  markers: [],
  snapshot: null,
  settling: null,
  changedAt: 0,
  live: false,
  census: null,
  feeds: [],
  retry: null,
});

export const emptyCensus = (fingerprint: string, shape: string, run: string | null = null): Census => ({
  fingerprint,
  shape,
  run,
  counts: [],
  read: 0,
  filtered: 0,
  rejected: 0,
  unparseable: 0,
  clean: true,
  samples: [],
  absences: [],
  unreadable: null,
});

export const identityOf = ({ path, size, stamp }: InputFile): string => `${path}\n${size}\n${stamp}`;

export const fingerprintOf = (files: InputFile[]): string => digest(files.map(identityOf).sort());

export const isReadable = (partition: Partition): boolean => partition.state === "ready" && !partition.unreachable;

export const isUncounted = (partition: Partition): boolean =>
  isReadable(partition) && partition.census?.fingerprint !== partition.fingerprint;

export const isEmpty = ({ files }: Partition): boolean => files.every((file) => file.size === 0);

/** The same partition, to be counted again before it is next loaded. */
export const doubted = (partition: Partition): Partition => ({
  ...partition,
  census: partition.census && { ...partition.census, shape: "" },
  retry: null,
});
