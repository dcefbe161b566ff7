import { Modal, Stack, Text } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, client, costly, live } from "../../../_lib/api";
import { counted, moment, number, periodName, seconds } from "../../../_lib/format";
import { Action } from "../../../_ui/action";
import { DataTable } from "../../../_ui/data-table";
import { Failed, Loaded } from "../../../_ui/loaded";
import { Section } from "../../../_ui/section";
import { StateBadge } from "../../../_ui/state-badge";
import type { Status } from "./status";

export function Runs({ status }: { status: Status }) {
  const [limit, setLimit] = useState(8);
  const [undoing, setUndoing] = useState<string | null>(null);
  const runs = useQuery(
    api.ingestions.runs.queryOptions({ name: status.name, limit }, { ...live, placeholderData: keepPreviousData }),
  );
  return (
    <Section
      title="Runs"
      hint="A census counts a partition's rows before any is loaded."
      aside={
        runs.data?.length === limit &&
        limit < 1000 && (
          <Action size="xs" onClick={() => setLimit(limit * 5)}>
            Show more
          </Action>
        )
      }
    >
      <Loaded query={runs}>
        {(rows) => (
          <DataTable
            label="Runs"
            rows={rows}
            empty="Nothing has run yet."
            columns={[
              { title: "Started", cell: ({ startedAt }) => moment(startedAt) },
              { title: "Kind", cell: ({ kind, id }) => <span title={id}>{kind}</span> },
              { title: "State", cell: ({ state }) => <StateBadge state={state} /> },
              {
                title: "Covers",
                wraps: true,
                cell: ({ kind, spans, start, error }) => (
                  <>
                    {kind === "census"
                      ? counted(spans, "partition")
                      : `${counted(spans, "period")} from ${periodName(start, status)}`}
                    {error && (
                      <Text size="xs" c="dimmed">
                        {error}
                      </Text>
                    )}
                  </>
                ),
              },
              { title: "Rows", align: "right", cell: ({ rows }) => number(rows) },
              {
                title: "Took",
                align: "right",
                cell: ({ startedAt, endedAt }) => endedAt && seconds(startedAt, endedAt),
              },
              {
                title: "Action",
                cell: ({ id, kind, state }) =>
                  state === "succeeded" &&
                  (kind === "load" || kind === "reindex") && (
                    <Action size="compact-xs" whyNot={status.whyNot.undo} onClick={() => setUndoing(id)}>
                      Undo
                    </Action>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      <Modal
        opened={undoing !== null}
        onClose={() => setUndoing(null)}
        title={`Undo ${undoing ?? ""}`}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        {undoing && <UndoForm run={undoing} onDone={() => setUndoing(null)} />}
      </Modal>
    </Section>
  );
}

function UndoForm({ run, onDone }: { run: string; onDone(): void }) {
  const preview = useQuery({
    queryKey: ["undo", run],
    queryFn: () => client.ingestions.undo.mutate({ run, dryRun: true }),
    gcTime: 0,
    ...costly,
  });
  const undo = useMutation(api.ingestions.undo.mutationOptions({ onSuccess: onDone }));
  return (
    <Loaded query={preview}>
      {({ effect }) => (
        <Stack>
          <Text size="sm">{effect}</Text>
          <Failed error={undo.error} />
          <Action variant="filled" loading={undo.isPending} onClick={() => undo.mutate({ run })}>
            Undo the run
          </Action>
        </Stack>
      )}
    </Loaded>
  );
}
