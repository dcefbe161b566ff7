"use client";

import { Group, Paper } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "next/navigation";
import { api, live } from "../../../_lib/api";
import { Loaded } from "../../../_ui/loaded";
import { LinkTo, Page, Section } from "../../../_ui/section";
import { StateBadge } from "../../../_ui/state-badge";
import { Summary } from "../../../_ui/summary";
import { Accounting } from "./accounting";
import { Actions } from "./actions";
import { Notices } from "./notices";
import { Periods } from "./periods";
import { Runs } from "./runs";
import type { Status } from "./status";

/** The most periods that the strip draws. The table pages through all of them. */
const newest = 400;

export default function IngestionPage() {
  const { name } = useParams<{ name: string }>();
  const query = useQuery(api.ingestions.status.queryOptions({ name, newest }, live));
  return (
    <Page
      title={name}
      hint={query.data && <About {...query.data} />}
      aside={query.data && <Actions status={query.data} />}
    >
      <Loaded query={query}>
        {(status) => {
          const shown = status.approved ?? status.request;
          return (
            <>
              <Notices status={status} />
              {status.approved && (
                <>
                  <Accounting {...status} />
                  <Periods status={status} />
                  <Runs status={status} />
                </>
              )}
              {shown && (
                <Section title="Settings" hint={`Revision ${shown.revision}, requested by ${shown.requestedBy}`}>
                  <Paper withBorder p="md">
                    <Summary revision={shown} />
                  </Paper>
                </Section>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

const About = ({ state, dataset, datasource, cluster, team }: Status) => (
  <Group gap="xs">
    <StateBadge state={state} />
    <span>
      From <LinkTo kind="datasets" name={dataset} /> into {datasource} on cluster {cluster}, for team {team}
    </span>
  </Group>
);
