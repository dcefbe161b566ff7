"use client";

import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "../../_lib/api";
import { DataTable } from "../../_ui/data-table";
import { Loaded } from "../../_ui/loaded";
import { LinkTo, Page } from "../../_ui/section";
import { StateBadge, StateCounts } from "../../_ui/state-badge";

export default function IngestionsPage() {
  const ingestions = useQuery(api.ingestions.list.queryOptions(undefined, { refetchInterval: 2000 }));
  return (
    <Page title="Ingestions" hint="Each keeps one dataset loaded in Druid.">
      <Loaded query={ingestions}>
        {(rows) => (
          <DataTable
            label="Ingestions"
            rows={rows}
            empty="Your teams have no ingestion yet. Open a dataset in the catalog to request one."
            columns={[
              { title: "Ingestion", cell: ({ name }) => <LinkTo kind="ingestions" name={name} /> },
              { title: "State", cell: ({ state }) => <StateBadge state={state} /> },
              {
                title: "Periods",
                wraps: true,
                cell: ({ counts }) => (
                  <Group gap={6}>
                    <StateCounts counts={counts} />
                  </Group>
                ),
              },
              { title: "Dataset", cell: ({ dataset }) => dataset && <LinkTo kind="datasets" name={dataset} /> },
              { title: "Team", cell: ({ team }) => team },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
