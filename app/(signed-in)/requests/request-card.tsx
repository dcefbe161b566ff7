import { Button, Grid, Group, Modal, Paper, Stack, Text, Textarea } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, client, costly } from "../../_lib/api";
import { moment } from "../../_lib/format";
import { Action } from "../../_ui/action";
import { Failed, Loaded, Problem } from "../../_ui/loaded";
import { Preview } from "../../_ui/preview";
import { LinkTo, Section } from "../../_ui/section";
import { type Revision, Summary } from "../../_ui/summary";

export function RequestCard({ latest }: { latest: Revision }) {
  const router = useRouter();
  // A request that changes must not change under the reviewer's pointer.
  const [request, setRequest] = useState(latest);
  const [isRejecting, setRejecting] = useState(false);
  const { name, revision, manifest, whyNot } = request;
  const replaced = latest.revision !== revision ? `Revision ${latest.revision} has replaced this request.` : null;
  const preview = useQuery({
    queryKey: ["preview", name, revision],
    queryFn: () => client.requests.preview.query({ name }),
    ...costly,
  });
  const approve = useMutation(
    api.requests.approve.mutationOptions({ onSuccess: () => router.push(`/ingestions/${name}`) }),
  );
  return (
    <Paper withBorder p="lg">
      <Section
        title={`${name}, revision ${revision}`}
        hint={
          <>
            {request.requestedBy} asks for <LinkTo kind="datasets" name={manifest.dataset} /> on cluster{" "}
            {manifest.cluster}, for team {manifest.team}. {moment(request.requestedAt)}
          </>
        }
        aside={
          <>
            <Action whyNot={replaced ?? whyNot.reject} onClick={() => setRejecting(true)}>
              Reject
            </Action>
            <Action
              variant="filled"
              whyNot={replaced ?? whyNot.approve}
              loading={approve.isPending}
              onClick={() => approve.mutate({ name, revision })}
            >
              Approve
            </Action>
          </>
        }
      >
        <Failed error={approve.error} />
        {replaced && (
          <Problem color="yellow">
            <Group justify="space-between">
              {replaced}
              <Action size="xs" onClick={() => setRequest(latest)}>
                Show it
              </Action>
            </Group>
          </Problem>
        )}
        {manifest.description && <Text>{manifest.description}</Text>}
        {request.outdates && (
          <Text size="sm">
            Periods that are already loaded will show as outdated until someone backfills or reindexes them.
          </Text>
        )}
        <Grid gap="lg">
          <Grid.Col span={{ base: 12, md: 5 }}>
            <Summary revision={request} />
          </Grid.Col>
          <Grid.Col span={{ base: 12, md: 7 }}>
            <Loaded query={preview}>{(found) => <Preview preview={found} />}</Loaded>
          </Grid.Col>
        </Grid>
      </Section>
      <Modal
        opened={isRejecting}
        onClose={() => setRejecting(false)}
        title={`Reject ${name}`}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        <RejectForm name={name} revision={revision} />
      </Modal>
    </Paper>
  );
}

function RejectForm(request: { name: string; revision: number }) {
  const [reason, setReason] = useState("");
  const reject = useMutation(api.requests.reject.mutationOptions());
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        reject.mutate({ ...request, reason });
      }}
    >
      <Stack>
        <Textarea
          label="Reason"
          description="Say what to change, so that it can be requested again"
          required
          withAsterisk={false}
          data-autofocus
          rows={3}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <Failed error={reject.error} />
        <Button type="submit" color="red.9" loading={reject.isPending}>
          Reject the request
        </Button>
      </Stack>
    </form>
  );
}
