import { z } from "zod";
import { choice, name, text } from "./scalars";

export const connectionManifest = z.strictObject({
  kind: z.literal("Connection"),
  name,
  /** Open to all when absent. */
  teams: z.array(name).max(1000).optional(),
  type: choice(["local"]),
  /** The most folders that Henge lists in a second. */
  requestsPerSecond: z.int().min(1).max(100_000).optional(),
  root: text(1000).startsWith("/", "Give the root as an absolute path, the same for Henge and for Druid."),
});
export type ConnectionManifest = z.infer<typeof connectionManifest>;
