import { readFile } from "node:fs/promises";
import { parseAllDocuments } from "yaml";
import { clientOf } from "../../src/cli/client";
import { clicksDataset } from "./clicks";
import { flightsDataset } from "./flights";

export const memberEmail = "member@example.com";

const flights = {
  kind: "Ingestion",
  dataset: "flights",
  cluster: "sandbox",
  start: "2001-01-01",
  dimensions: ["origin", "destination"],
  metrics: [
    { name: "distance", type: "sum", column: "distance" },
    { name: "delay", type: "sum", column: "delay" },
  ],
  queryGranularity: "hour",
};

/** Does through the API what an admin and a member would. Returns the member's credentials. */
export async function seed(url: string, adminKey: string, sandboxYaml: string, clicksStart: string) {
  const admin = clientOf(url, adminKey);
  const sandbox = parseAllDocuments(await readFile(sandboxYaml, "utf8")).map((document): unknown => document.toJS());
  await admin.catalog.put.mutate({ manifests: sandbox });
  const credentials = await admin.people.add.mutate({ email: memberEmail, role: "member", team: "analytics" });

  const january = { ...flights, name: "flights_january", end: "2001-02-01" };
  const all = {
    ...flights,
    name: "flights",
    end: "2001-07-02",
    description: "All six months, to compare delays between routes.",
  };
  const clicks = {
    kind: "Ingestion",
    name: "ad_clicks",
    dataset: clicksDataset.name,
    cluster: "sandbox",
    start: clicksStart,
    dimensions: ["country", "device", "campaign"],
    metrics: [
      { name: "revenue", type: "sum", column: "amount" },
      { name: "users", type: "distinct", column: "user_id" },
    ],
  };
  await clientOf(url, credentials.apiKey).catalog.put.mutate({
    manifests: [flightsDataset, clicksDataset, january, all, clicks],
  });
  for (const { name } of [clicks, january]) await admin.requests.approve.mutate({ name, revision: 1 });
  return credentials;
}
