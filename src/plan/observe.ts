import { label } from "../model/calendar";
import {
  emptyCensus,
  fingerprintOf,
  type InputFile,
  identityOf,
  isEmpty,
  type Listing,
  type Partition,
} from "../model/partition";
import { millisOf } from "../model/scalars";
import type { Settings } from "../model/settings";

type Found = Extract<Listing, { found: "files" }>;

/** A partition after one more look at it. */
export function observe(known: Partition, listing: Listing, settings: Settings, now: number): Partition {
  if (listing.found === "error") return { ...known, folder: listing.folder, unreachable: listing.error };
  const seen = { ...known, folder: listing.folder, unreachable: null, lacking: null, settling: null };
  if (isBeingDeleted(known, listing)) return { ...seen, state: "deleted" };
  if (listing.found === "nothing") return { ...seen, state: "missing" };
  if (listing.lacking) return { ...seen, state: "unready", lacking: listing.lacking };

  const fingerprint = fingerprintOf(listing.files);
  const whole = { state: "ready", markers: listing.markers, snapshot: listing.snapshot ?? null } as const;
  if (fingerprint === known.fingerprint) return { ...seen, ...whole };

  const { source } = settings;
  if (source.kind === "folders" && "quietFor" in source.ready) {
    const settling = known.settling?.fingerprint === fingerprint ? known.settling : { fingerprint, since: now };
    const quietAt = settling.since + millisOf(source.ready.quietFor);
    const lacking = `${listing.folder} must stay unchanged until ${label(quietAt, settings.zone, "second")}`;
    if (now < quietAt) return { ...seen, state: "unready", lacking, settling, live: known.live || isWatched(known) };
  }

  const changed: Partition = {
    ...seen,
    ...whole,
    fingerprint,
    files: listing.files,
    changedAt: now,
    live: known.settling ? known.live : isWatched(known),
    retry: null,
  };
  return isEmpty(changed) ? { ...changed, census: emptyCensus(fingerprint, settings.shape) } : changed;
}

const isWatched = (known: Partition) => known.state !== "unseen";

/** Retention removes files and writes none. A producer that means to drop a file writes its marker again. */
function isBeingDeleted(known: Partition, listing: Found | { found: "nothing" }): boolean {
  if (known.fingerprint === null) return false;
  if (listing.found === "nothing") return true;
  if (listing.snapshot !== undefined && listing.snapshot < (known.snapshot ?? -Infinity)) return true;
  const nothingNew = allIn(listing.files, known.files) && allIn(listing.markers, known.markers);
  return nothingNew && (listing.files.length < known.files.length || listing.markers.length < known.markers.length);
}

function allIn(files: InputFile[], earlier: InputFile[]): boolean {
  const identities = new Set(earlier.map(identityOf));
  return files.every((file) => identities.has(identityOf(file)));
}
