import { Anchor, Box, Drawer, Group, NativeSelect, Pagination, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { PeriodState } from "../../../../src/model/period";
import { api, live } from "../../../_lib/api";
import { number, periodName } from "../../../_lib/format";
import { DataTable } from "../../../_ui/data-table";
import { Loaded } from "../../../_ui/loaded";
import { Section } from "../../../_ui/section";
import { looks, StateBadge, StateCounts } from "../../../_ui/state-badge";
import { PeriodDetail } from "./period-detail";
import type { Status } from "./status";

const pageSize = 10;

export function Periods({ status }: { status: Status }) {
  const { name, counts, zone, periodSize } = status;
  const [view, setView] = useState<{ state?: PeriodState; page: number }>({ page: 1 });
  const [opened, setOpened] = useState<string | null>(null);
  const total = view.state ? (counts[view.state] ?? 0) : Object.values(counts).reduce((sum, each) => sum + each, 0);
  const pages = Math.max(1, Math.ceil(total / pageSize));
  const page = Math.min(view.page, pages);
  const listed = useQuery(
    api.ingestions.status.queryOptions(
      { name, state: view.state, newest: pageSize, skip: (page - 1) * pageSize },
      { ...live, placeholderData: keepPreviousData },
    ),
  );
  return (
    <Section
      title="Periods"
      hint={`One ${periodSize} each, in ${zone}. A period is green only once Druid returns its rows.`}
      aside={
        <>
          <StateCounts counts={counts} />
          <NativeSelect
            aria-label="Show periods that are"
            size="xs"
            data={[
              { value: "", label: "all states" },
              ...new Set([...Object.keys(counts).sort(), ...(view.state ? [view.state] : [])]),
            ]}
            value={view.state ?? ""}
            onChange={({ target }) => setView({ state: (target.value as PeriodState) || undefined, page: 1 })}
          />
        </>
      }
    >
      <Strip status={status} onOpen={setOpened} />
      <Loaded query={listed}>
        {({ periods }) => (
          <DataTable
            label="Periods"
            rows={periods.toReversed()}
            empty={view.state ? `No period is ${view.state}.` : "Its range has not begun yet."}
            columns={[
              {
                title: "Period",
                cell: ({ start }) => (
                  <Anchor component="button" inherit onClick={() => setOpened(start)}>
                    {periodName(start, status)}
                  </Anchor>
                ),
              },
              { title: "State", cell: ({ state }) => <StateBadge state={state} /> },
              { title: "Rows", align: "right", cell: ({ rows }) => number(rows) },
              { title: "Reason", wraps: true, cell: ({ reason }) => reason },
            ]}
          />
        )}
      </Loaded>
      {pages > 1 && (
        <Pagination
          size="sm"
          total={pages}
          value={page}
          onChange={(next) => setView({ ...view, page: next })}
          getControlProps={(control) => ({ "aria-label": `${control} page` })}
        />
      )}
      <Drawer
        opened={opened !== null}
        onClose={() => setOpened(null)}
        position="right"
        size="xl"
        title={opened && `${periodName(opened, status)} (${zone})`}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        {opened && <PeriodDetail name={name} at={opened} />}
      </Drawer>
    </Section>
  );
}

/** The newest periods at a glance. The table below says the same to a keyboard or a screen reader. */
function Strip({ status, onOpen }: { status: Status; onOpen(start: string): void }) {
  const [first, last] = [status.periods[0], status.periods.at(-1)];
  if (!first || !last) return null;
  return (
    <div aria-hidden>
      <Group gap={status.periods.length > 100 ? 0 : 2} wrap="nowrap">
        {status.periods.map(({ start, state }) => (
          <Box
            key={start}
            h={28}
            flex={1}
            bg={state === "waiting" ? "var(--mantine-color-default-border)" : `${looks[state][0]}.6`}
            title={`${periodName(start, status)}: ${state}`}
            style={{ cursor: "pointer", borderRadius: status.periods.length > 100 ? 0 : 3 }}
            onClick={() => onOpen(start)}
          />
        ))}
      </Group>
      <Group justify="space-between" c="dimmed" mt={2}>
        <Text size="xs">{periodName(first.start, status)}</Text>
        <Text size="xs">{first !== last && periodName(last.start, status)}</Text>
      </Group>
    </div>
  );
}
