import { TokenBucket } from "limiter";
import type { ConnectionManifest } from "../../model/connection";
import { digest } from "../../model/digest";
import type { Store } from "../../sources/source";
import { storeOf } from "../../sources/stores";

export interface MeteredStore extends Store {
  /** Whether the budget has room for looks that are not urgent. */
  hasSpare(): boolean;
}

const defaultRequestsPerSecond = 2000;

/** One store for each connection, shared by all its ingestions, within one request budget. */
export function connections() {
  const known = new Map<string, { version: string; store: MeteredStore }>();
  return (connection: ConnectionManifest): MeteredStore => {
    const version = digest(connection);
    const cached = known.get(connection.name);
    if (cached?.version === version) return cached.store;
    const store = metered(storeOf(connection), connection.requestsPerSecond ?? defaultRequestsPerSecond);
    known.set(connection.name, { version, store });
    return store;
  };
}

function metered(store: Store, perSecond: number): MeteredStore {
  const bucket = new TokenBucket({ bucketSize: perSecond, tokensPerInterval: perSecond, interval: "second" });
  bucket.content = perSecond;
  const waiting = new Map<string, ReturnType<Store["list"]>>();
  return {
    ...store,

    hasSpare() {
      bucket.drip();
      return bucket.content >= perSecond / 2;
    },

    // Ingestions of one dataset ask in the same sweep, and share a listing that has not started yet. One that has
    // started may be older than the question.
    list(folder) {
      const listing =
        waiting.get(folder) ??
        Promise.all([bucket.removeTokens(1), new Promise(setImmediate)]).then(() => {
          waiting.delete(folder);
          return store.list(folder);
        });
      waiting.set(folder, listing);
      return listing;
    },
  };
}
