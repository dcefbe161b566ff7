import type { DatasetManifest } from "../../../src/model/dataset";

export const locationOf = ({ locations: [at] }: DatasetManifest): string =>
  "path" in at ? `${at.connection}: ${at.path}` : `${at.cluster}: ${at.datasource}`;

export const formatOf = ({ format }: DatasetManifest): string => format?.type.toUpperCase() ?? "Druid";
