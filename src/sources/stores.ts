import type { ConnectionManifest } from "../model/connection";
import { localStore } from "./local/store";
import type { Store } from "./source";

/** A new type of connection does not compile until it is listed here. */
const stores = { local: localStore } satisfies {
  [Type in ConnectionManifest["type"]]: (connection: Extract<ConnectionManifest, { type: Type }>) => Store;
};

export const storeOf = (connection: ConnectionManifest): Store => stores[connection.type](connection);
