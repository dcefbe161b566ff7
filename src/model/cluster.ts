import { z } from "zod";
import { name } from "./scalars";

const url = z
  .url({ protocol: /^https?$/, error: "Give a URL such as http://druid:8081.", abort: true })
  .refine((text) => !new URL(text).username && !new URL(text).password, "A URL must not hold a user name or password.");
const urls = z.union([url, z.array(url).min(1).max(10)]);

const roles = ["overlord", "coordinator", "broker"] as const;
export type Role = (typeof roles)[number];

export const clusterManifest = z
  .strictObject({
    kind: z.literal("Cluster"),
    name,
    overlord: urls.optional(),
    coordinator: urls.optional(),
    broker: urls.optional(),
    router: urls.optional(),
  })
  .superRefine((cluster, context) => {
    for (const role of roles.filter((role) => !cluster[role] && !cluster.router)) {
      context.addIssue({
        code: "custom",
        path: [role],
        message: `Give the ${role}'s URL, or one "router" for all three.`,
      });
    }
  });
export type ClusterManifest = z.infer<typeof clusterManifest>;

export const urlsOf = (cluster: ClusterManifest, role: Role): string[] =>
  [cluster[role] ?? cluster.router ?? []].flat();
