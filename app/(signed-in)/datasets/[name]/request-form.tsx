import { Button, Grid, Paper, Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, client, costly, queryClient } from "../../../_lib/api";
import { Failed, Loaded } from "../../../_ui/loaded";
import { Preview } from "../../../_ui/preview";
import { Section } from "../../../_ui/section";
import { ColumnPicker } from "./column-picker";
import type { Dataset, Draft } from "./draft";
import { RequestFields } from "./request-fields";

async function request(draft: Draft, isEdit: boolean): Promise<void> {
  // Applying would take a name that is in use for an edit of that ingestion.
  if (!isEdit && (await client.ingestions.list.query()).some(({ name }) => name === draft.name)) {
    throw new Error(
      `There is already an ingestion named ${draft.name}. Choose another name, or edit that one from its page.`,
    );
  }
  const [outcome] = await client.catalog.put.mutate({ manifests: [draft] });
  if (outcome?.action === "unchanged")
    throw new Error(outcome.note ?? "Nothing has changed, so there is nothing to request.");
  queryClient.removeQueries(api.catalog.dataset.queryFilter());
}

export function RequestForm({
  dataset,
  initial,
  isEdit = false,
}: {
  dataset: Dataset;
  initial: Draft;
  isEdit?: boolean;
}) {
  const router = useRouter();
  const [draft, setDraft] = useState(initial);
  const [settled] = useDebouncedValue(draft, 250);
  const preview = useQuery({
    queryKey: ["preview", { ...settled, description: undefined }],
    queryFn: () => client.requests.previewDraft.mutate({ manifest: settled }),
    placeholderData: keepPreviousData,
    ...costly,
  });
  const submit = useMutation({
    mutationFn: () => request(draft, isEdit),
    onSuccess: () => router.push(`/ingestions/${draft.name}`),
  });

  return (
    <Section
      title={isEdit ? `Edit ${initial.name}` : "Request an ingestion"}
      hint="Tick the dimensions to group and filter by, and the metrics to keep. Rows are always counted."
    >
      <Grid gap="lg">
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack gap="lg">
            <ColumnPicker dataset={dataset} draft={draft} onChange={setDraft} />
            <Section title="Preview" hint="Rows of the sample, as Druid would store them">
              <Loaded query={preview}>{(found) => <Preview preview={found} />}</Loaded>
            </Section>
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Paper
            component="form"
            withBorder
            p="md"
            onSubmit={(event) => {
              event.preventDefault();
              submit.mutate();
            }}
          >
            <Stack gap="sm">
              <RequestFields
                dataset={dataset}
                draft={draft}
                isEdit={isEdit}
                onChange={(change) => setDraft({ ...draft, ...change })}
              />
              <Failed error={submit.error} />
              <Button type="submit" loading={submit.isPending || submit.isSuccess}>
                Submit for review
              </Button>
            </Stack>
          </Paper>
        </Grid.Col>
      </Grid>
    </Section>
  );
}
