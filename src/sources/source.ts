import type { InputFile, Listing } from "../model/partition";
import type { InputSource } from "../model/run";
import type { Span } from "../model/span";

/** Where an ingestion's partitions come from. */
export interface Source {
  /** One listing for each partition, in order. A failure is a listing too, and is never taken for absence. */
  list(partitions: Span[]): Promise<Listing[]>;
  /** Tells Druid to read exactly these files, which lie in `span`. */
  inputSource(files: InputFile[], span: Span): InputSource;
}

export type FolderEntry = { name: string } & (
  | { kind: "folder" }
  | ({ kind: "file" } & InputFile)
  /** Something that must not be read, such as a link out of the connection's root. */
  | { kind: "refused"; why: string }
);

/** A connection that keeps files in folders. This is all that is particular to one kind of storage. */
export interface Store {
  /** `folder` is relative to the root. Null only if it surely does not exist; any doubt throws. */
  list(folder: string): Promise<FolderEntry[] | null>;
  /** How people know the folder. */
  locate(folder: string): string;
  /** Must have Druid report each row's file as `__file_path`. */
  inputSource(files: InputFile[]): InputSource;
}
