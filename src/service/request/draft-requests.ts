import { isEqual, uniqBy } from "es-toolkit";
import { pinnedPartOf } from "../../model/dataset";
import { InvalidManifests, invalid, type Problem } from "../../model/errors";
import type { IngestionManifest } from "../../model/ingestion";
import type { Settings } from "../../model/settings";
import { type Draft, type Proposed, within } from "../catalog/draft";
import { storedLoader } from "../catalog/facts";
import { ingestionOf, pinnedOf, settingsOf } from "../db/json";
import { draftRequest } from "./draft-request";
import { currentRevisions } from "./revisions";

interface Wanted {
  manifest: IngestionManifest;
  /** The position of the manifest that asks for it. */
  index: number;
  /** It is wanted only because its dataset is being edited. */
  isFollowing: boolean;
}

/** A request for each ingestion in the manifests, and for each whose dataset they edit. Upstreams come first. */
export async function draftRequests(catalog: Proposed): Promise<Draft[]> {
  const wanted = await wantedIn(catalog);
  const drafts = new Map<Wanted, Draft & { settings: Settings }>();
  const loads = ({ manifest }: Wanted, cluster: string, datasource: string) =>
    manifest.cluster === cluster && (manifest.datasource ?? manifest.name) === datasource;

  async function draft(each: Wanted): Promise<Settings> {
    const { manifest, isFollowing } = each;
    const done = drafts.get(each);
    if (done) return done.settings;
    const upstreams = await located(each, upstreamsOf(catalog, manifest, wanted, loads));
    for (const upstream of upstreams) await draft(upstream);
    const loaderOf = async (datasource: string) => {
      const loader = upstreams.find((other) => loads(other, manifest.cluster, datasource));
      return loader ? draft(loader) : storedLoader(catalog, manifest.cluster)(datasource);
    };
    const result = await located(each, draftRequest(catalog, manifest, { isFollowing, loaderOf }));
    drafts.set(each, result);
    return result.settings;
  }

  for (const each of wanted) await draft(each);
  return [...drafts.values()].map(({ settings: _settings, ...rest }) => rest);
}

async function wantedIn({ db, manifests }: Proposed): Promise<Wanted[]> {
  const wanted = manifests.flatMap((manifest, index): Wanted[] =>
    manifest.kind === "Ingestion" ? [{ manifest, index, isFollowing: false }] : [],
  );
  for (const [index, dataset] of manifests.entries()) {
    if (dataset.kind !== "Dataset") continue;
    const users = await currentRevisions(db, {
      ingestion: { state: { not: "retired" }, revisions: { some: { datasetName: dataset.name } } },
    });
    for (const newest of uniqBy(users, ({ name }) => name)) {
      const isStale =
        newest.datasetName === dataset.name && !isEqual(pinnedPartOf(pinnedOf(newest)), pinnedPartOf(dataset));
      if (isStale) wanted.push({ manifest: ingestionOf(newest), index, isFollowing: true });
    }
  }
  return uniqBy(wanted, ({ manifest }) => manifest.name);
}

/** Follows an ingestion's input upstream, through what is stored and what is wanted. Returns the wanted ones on the way. */
async function upstreamsOf(
  catalog: Proposed,
  { cluster, dataset, name, datasource = name }: IngestionManifest,
  wanted: Wanted[],
  loads: (each: Wanted, cluster: string, datasource: string) => boolean,
): Promise<Wanted[]> {
  const readBy = async (datasetName: string) => {
    const [location] = (await catalog.find("Dataset", datasetName, ["dataset"])).locations;
    return "datasource" in location && location.cluster === cluster ? [location.datasource] : [];
  };
  const found: Wanted[] = [];
  const reached = new Set(await readBy(dataset));
  for (const upstream of reached) {
    if (upstream === datasource)
      throw invalid(
        ["dataset"],
        `That would be a cycle: ${datasource} would be fed by ${[...reached].join(", then ")}.`,
      );
    const loader = wanted.find((each) => loads(each, cluster, upstream));
    if (loader) found.push(loader);
    // An approved revision keeps running until the next is approved, so both count.
    const stored = await currentRevisions(catalog.db, { ingestion: { clusterName: cluster, datasource: upstream } });
    const sources = stored
      .map((revision) => settingsOf(revision).source)
      .flatMap((source) => (source.kind === "druid" ? source.datasource : []));
    for (const next of [...sources, ...(loader && !loader.isFollowing ? await readBy(loader.manifest.dataset) : [])])
      reached.add(next);
  }
  return found;
}

/** A problem with an ingestion that is not in the manifests is a problem with the dataset that is. */
function located<T>({ manifest, index, isFollowing }: Wanted, work: Promise<T>): Promise<T> {
  if (!isFollowing) return within([index], work);
  return work.catch((error: unknown) => {
    if (!(error instanceof InvalidManifests)) throw error;
    const problem = ({ message }: Problem) => ({
      path: [index],
      message: `This edit would break ingestion ${manifest.name}. ${message}`,
    });
    throw new InvalidManifests(error.problems.map(problem));
  });
}
