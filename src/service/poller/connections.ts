import { TokenBucket } from "limiter";
import type { ConnectionManifest } from "../../model/connection";
import type { Store } from "../../sources/source";
import { storeOf } from "../../sources/stores";
import { perManifest } from "./per-manifest";

export interface MeteredStore extends Store {
  /** The same store, but content with a listing that another ingestion asked for after `time`, by `performance.now`. */
  since(time: number): Store;
  /** Whether the budget has room for looks that are not urgent. */
  hasSpare(): boolean;
}

const defaultRequestsPerSecond = 2000;

/** One sweep. */
const keepListingsMs = 1000;

/** One store for each connection, shared by all its ingestions, within one request budget. */
export const connections = () =>
  perManifest((connection: ConnectionManifest) =>
    metered(storeOf(connection), connection.requestsPerSecond ?? defaultRequestsPerSecond),
  );

export function metered(store: Store, perSecond: number): MeteredStore {
  const bucket = new TokenBucket({ bucketSize: perSecond, tokensPerInterval: perSecond, interval: "second" });
  bucket.content = perSecond;
  const recent = new Map<string, { at: number; listing: ReturnType<Store["list"]> }>();

  function list(folder: string) {
    if (recent.size === 0) setTimeout(() => recent.clear(), keepListingsMs).unref();
    const listing = bucket.removeTokens(1).then(() => store.list(folder));
    recent.set(folder, { at: performance.now(), listing });
    return listing;
  }

  return {
    ...store,
    list,
    since: (time) => ({
      ...store,
      list(folder) {
        const known = recent.get(folder);
        return known && known.at > time ? known.listing : list(folder);
      },
    }),
    hasSpare() {
      bucket.drip();
      return bucket.content >= perSecond / 2;
    },
  };
}
