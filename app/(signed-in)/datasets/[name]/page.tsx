"use client";

import { Code, Group, Stack, Text } from "@mantine/core";
import { skipToken, useQuery } from "@tanstack/react-query";
import { useParams, useSearchParams } from "next/navigation";
import { api, costly } from "../../../_lib/api";
import { RowsTable } from "../../../_ui/data-table";
import { Loaded, Problem } from "../../../_ui/loaded";
import { LinkTo, Page, Section } from "../../../_ui/section";
import { StateBadge } from "../../../_ui/state-badge";
import { formatOf, locationOf } from "../location";
import { type Dataset, newDraft } from "./draft";
import { RequestForm } from "./request-form";

export default function DatasetPage() {
  const { name } = useParams<{ name: string }>();
  const editing = useSearchParams().get("edit");
  const dataset = useQuery(api.catalog.dataset.queryOptions({ name }, costly));
  // Never from the cache: the form starts from whatever it is first given.
  const edited = useQuery(
    api.catalog.get.queryOptions(editing ? { kind: "Ingestion", name: editing } : skipToken, { gcTime: 0 }),
  );
  return (
    <Page title={name} hint={dataset.data && <About {...dataset.data} />}>
      <Loaded query={dataset}>
        {(found) => (
          <>
            {found.problem && <Problem color="yellow">{found.problem}</Problem>}
            {found.rows.length > 0 && (
              <Section title="Sample rows" hint={`As Druid reads ${found.sampledFrom}`}>
                <RowsTable label="Sample rows" rows={found.rows.slice(0, 5)} />
              </Section>
            )}
            {editing ? (
              <Loaded query={edited}>
                {([manifest]) =>
                  manifest?.kind === "Ingestion" && (
                    <RequestForm key={editing} dataset={found} initial={manifest} isEdit />
                  )
                }
              </Loaded>
            ) : (
              <RequestForm dataset={found} initial={newDraft(found)} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

const About = ({ manifest, ingestions }: Dataset) => (
  <Stack gap={6}>
    {manifest.description && <Text size="sm">{manifest.description}</Text>}
    <div>
      {formatOf(manifest)} at <Code>{locationOf(manifest)}</Code>, owned by team {manifest.team}
    </div>
    {ingestions.length > 0 && (
      <Group gap="sm">
        Feeds
        {ingestions.map(({ name, state }) => (
          <Group key={name} gap={6}>
            <LinkTo kind="ingestions" name={name} />
            <StateBadge state={state} />
          </Group>
        ))}
      </Group>
    )}
  </Stack>
);
