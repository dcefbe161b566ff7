/** The kinds of manifest, in the order of their dependencies. */
export const kinds = ["Cluster", "Connection", "Dataset", "Ingestion"] as const;
export type Kind = (typeof kinds)[number];
