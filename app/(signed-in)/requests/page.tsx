"use client";

import { Paper, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, live } from "../../_lib/api";
import { Loaded } from "../../_ui/loaded";
import { Page } from "../../_ui/section";
import { RequestCard } from "./request-card";

export default function ReviewPage() {
  const requests = useQuery(api.requests.list.queryOptions(undefined, live));
  return (
    <Page title="Review" hint="Nothing loads until an admin approves it.">
      <Loaded query={requests}>
        {(open) =>
          open.length > 0 ? (
            open.map((request) => <RequestCard key={request.name} latest={request} />)
          ) : (
            <Paper withBorder p="lg">
              <Text c="dimmed" size="sm" ta="center">
                No request awaits review.
              </Text>
            </Paper>
          )
        }
      </Loaded>
    </Page>
  );
}
