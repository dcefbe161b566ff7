import type { Outputs } from "../../../_lib/api";

export type Status = Outputs["ingestions"]["status"];

export const editPath = ({ name, request, dataset }: Status): string =>
  `/datasets/${request?.state === "pending" ? request.manifest.dataset : dataset}?edit=${name}`;
