import { Code, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, live } from "../../../_lib/api";
import { counted, number } from "../../../_lib/format";
import { DataTable } from "../../../_ui/data-table";
import { Loaded } from "../../../_ui/loaded";
import { Section } from "../../../_ui/section";
import { StateBadge } from "../../../_ui/state-badge";

export function PeriodDetail(input: { name: string; at: string }) {
  const query = useQuery(api.ingestions.period.queryOptions(input, live));
  return (
    <Loaded query={query}>
      {({ state, reason, rows, revision, run, partitions, samples }) => (
        <Stack gap="lg">
          <Stack gap="xs">
            <Group gap="xs">
              <StateBadge state={state} />
              {rows !== null && (
                <Text size="sm" c="dimmed">
                  Druid holds {counted(rows, "row")}, from revision {revision}
                  {run && ` and run ${run}`}.
                </Text>
              )}
            </Group>
            {reason && <Text style={{ overflowWrap: "anywhere" }}>{reason}</Text>}
          </Stack>
          {samples.length > 0 && (
            <Section title="Rejected rows">
              <DataTable
                label="Rejected rows"
                rows={samples}
                columns={[
                  { title: "Row", wraps: true, cell: ({ text }) => <Code>{text}</Code> },
                  { title: "Times", align: "right", cell: ({ times }) => number(times) },
                  {
                    title: "Why",
                    wraps: true,
                    cell: ({ why, file }) => (
                      <>
                        {why}
                        <Text size="xs" c="dimmed">
                          {file}
                        </Text>
                      </>
                    ),
                  },
                ]}
              />
            </Section>
          )}
          <Section title="Partitions" hint="Its own, and any other that holds rows for it">
            <DataTable
              label="Partitions"
              rows={partitions}
              columns={[
                { title: "Folder", wraps: true, cell: ({ folder }) => folder },
                { title: "State", cell: ({ state }) => state },
                { title: "Read", align: "right", cell: ({ read }) => number(read) },
                { title: "Rejected", align: "right", cell: ({ rejected }) => number(rejected) },
                { title: "For this period", align: "right", cell: ({ rows }) => number(rows) },
              ]}
            />
          </Section>
        </Stack>
      )}
    </Loaded>
  );
}
