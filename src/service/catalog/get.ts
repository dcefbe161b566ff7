import type { Kind } from "../../model/kind";
import { type Manifest, parseManifests } from "../../model/manifest";
import type { Context } from "../henge";
import { findVisible, visible } from "./visible";

export const getManifests = async (
  { db, actor }: Context,
  { kind, name }: { kind: Kind; name?: string },
): Promise<Manifest[]> =>
  // Parsing puts the keys back in the schema's order, which the database does not keep.
  parseManifests(name === undefined ? await visible(db, actor, kind) : [await findVisible(db, actor, kind, name)]);
