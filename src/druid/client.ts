import type { ClusterManifest } from "../model/cluster";
import { describe } from "./describe";
import { callsTo } from "./http";
import { queries } from "./queries";
import { sampler } from "./sampler";
import { segments } from "./segments";
import { tasks } from "./tasks";

/** Every method throws `DruidUnavailable` unless Druid gave a definite answer. */
export function druidAt(cluster: ClusterManifest) {
  const call = callsTo(cluster);
  return { ...tasks(call), ...segments(call), ...queries(call), ...sampler(call), ...describe(call) };
}

export type Druid = ReturnType<typeof druidAt>;
