import { Checkbox, Group, List, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { DateTime } from "luxon";
import { useState } from "react";
import { api, client, costly, type Outputs } from "../../../_lib/api";
import { counted, number, periodName } from "../../../_lib/format";
import { Action } from "../../../_ui/action";
import { DataTable } from "../../../_ui/data-table";
import { Failed, Loaded, Problem } from "../../../_ui/loaded";
import type { Status } from "./status";

const intros = {
  backfill: "Loads the missing, failed, held and outdated periods of a range from the source.",
  reindex: "Rebuilds the outdated periods of a range from what Druid already holds, so it needs no source.",
};

export function OrderForm({ kind, status, onDone }: { kind: keyof typeof intros; status: Status; onDone(): void }) {
  const { name, zone, periods } = status;
  const local = (time = new Date().toISOString()) => DateTime.fromISO(time, { zone }).toFormat("yyyy-MM-dd'T'HH:mm");
  const [wish, setWish] = useState({
    name,
    kind,
    from: local(periods[0]?.start),
    to: local(periods.at(-1)?.end),
    all: false,
    withoutMissing: false,
  });
  const [settled] = useDebouncedValue(wish, 250);
  const preview = useQuery({
    queryKey: ["order", settled],
    queryFn: () => client.ingestions.order.mutate({ ...settled, dryRun: true }),
    refetchInterval: ({ state }) => (state.data?.counting ? 1000 : false),
    gcTime: 0,
    ...costly,
  });
  const place = useMutation(api.ingestions.order.mutationOptions({ onSuccess: onDone }));
  const shown = wish === settled ? preview.data : undefined;
  const whyNot = !shown
    ? "There is no preview yet."
    : shown.counting
      ? "Changed input is still being counted."
      : shown.ordered
        ? null
        : "No period in the range needs it.";

  return (
    <Stack>
      <Text size="sm">{intros[kind]}</Text>
      <Group grow>
        <TextInput
          type="datetime-local"
          label={`From (${zone})`}
          value={wish.from}
          onChange={({ target }) => setWish({ ...wish, from: target.value })}
        />
        <TextInput
          type="datetime-local"
          label={`Up to (${zone})`}
          value={wish.to}
          onChange={({ target }) => setWish({ ...wish, to: target.value })}
        />
      </Group>
      {kind === "backfill" && (
        <>
          <Checkbox
            label="Also replace the periods that are loaded"
            checked={wish.all}
            onChange={() => setWish({ ...wish, all: !wish.all })}
          />
          <Checkbox
            label="Load periods without the partitions that have not arrived"
            checked={wish.withoutMissing}
            onChange={() => setWish({ ...wish, withoutMissing: !wish.withoutMissing })}
          />
        </>
      )}
      <Loaded query={preview}>{(found) => <OrderPreview {...found} />}</Loaded>
      <Failed error={place.error} />
      <Action
        variant="filled"
        whyNot={whyNot}
        loading={place.isPending}
        onClick={() => place.mutate({ ...settled, confirm: shown?.token })}
      >
        {kind === "backfill" ? "Backfill" : "Reindex"} {counted(shown?.ordered ?? 0, "period")}
      </Action>
    </Stack>
  );
}

function OrderPreview(preview: Outputs["ingestions"]["order"]) {
  const { note, totals, periods, effects } = preview;
  // Every emptying is listed, since that is what the button confirms.
  const notable = [
    ...periods.filter(({ effect }) => effect === "empty"),
    ...periods.filter(({ effect, reason }) => effect !== "empty" && reason).slice(0, 5),
  ];
  return (
    <Stack gap="xs">
      {note && <Text size="sm">{note}</Text>}
      <List size="sm">
        {totals.map((total) => (
          <List.Item key={total}>{total}</List.Item>
        ))}
      </List>
      {effects.empty && (
        <Problem>This removes rows from Druid. Undo can bring them back while Druid keeps the old segments.</Problem>
      )}
      {notable.length > 0 && (
        <DataTable
          label="Periods to note"
          rows={notable}
          columns={[
            { title: "Period", cell: ({ start }) => periodName(start, preview) },
            { title: "Rows now", align: "right", cell: ({ rows }) => number(rows) },
            { title: "Why", wraps: true, cell: ({ reason }) => reason },
          ]}
        />
      )}
    </Stack>
  );
}
