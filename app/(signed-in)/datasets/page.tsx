"use client";

import { Code, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../_lib/api";
import { DataTable } from "../../_ui/data-table";
import { Loaded } from "../../_ui/loaded";
import { LinkTo, Page } from "../../_ui/section";
import { formatOf, locationOf } from "./location";

export default function CatalogPage() {
  const [search, setSearch] = useState("");
  const manifests = useQuery(api.catalog.get.queryOptions({ kind: "Dataset" }));
  return (
    <Page
      title="Catalog"
      hint="Open a dataset to see its columns and request an ingestion."
      aside={
        <TextInput
          aria-label="Search"
          placeholder="Search"
          leftSection={<IconSearch size={16} />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      }
    >
      <Loaded query={manifests}>
        {(all) => (
          <DataTable
            label="Datasets"
            rows={all
              .filter((each) => each.kind === "Dataset")
              .filter(({ name, description, team }) =>
                [name, description, team].join(" ").toLowerCase().includes(search.trim().toLowerCase()),
              )}
            empty={
              all.length > 0 ? (
                "No dataset matches."
              ) : (
                <>
                  There is no dataset yet. Describe one in a manifest, and add it with <Code>henge apply -f FILE</Code>.
                </>
              )
            }
            columns={[
              { title: "Dataset", cell: ({ name }) => <LinkTo kind="datasets" name={name} /> },
              { title: "Description", cell: ({ description }) => description, wraps: true },
              { title: "Format", cell: formatOf },
              { title: "Location", cell: (dataset) => <Code>{locationOf(dataset)}</Code> },
              { title: "Team", cell: ({ team }) => team },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
