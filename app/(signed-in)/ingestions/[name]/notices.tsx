import { Alert, Group, Progress, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { api } from "../../../_lib/api";
import { Action } from "../../../_ui/action";
import { Failed, Problem } from "../../../_ui/loaded";
import { editPath, type Status } from "./status";

/** What someone should know first: an outage, the fate of their request, a backfill under way. */
export function Notices({ status }: { status: Status }) {
  const { name, problem, request, orders, approved } = status;
  const router = useRouter();
  const withdraw = useMutation(api.requests.withdraw.mutationOptions());
  const cancel = useMutation(api.ingestions.cancel.mutationOptions());
  const edit = (label: string) => (
    <Action size="xs" onClick={() => router.push(editPath(status))}>
      {label}
    </Action>
  );
  return (
    <>
      <Failed error={withdraw.error ?? cancel.error} />
      {problem && (
        <Problem title="Loading is interrupted">{problem} Nothing is lost, and loading resumes by itself.</Problem>
      )}
      {request?.state === "pending" && (
        <Alert color="yellow" title={`Revision ${request.revision} awaits review`}>
          <Group justify="space-between">
            {approved
              ? `Revision ${approved.revision} keeps running meanwhile.`
              : "Nothing loads until an admin approves it."}
            <Group gap="xs">
              {!approved && edit("Edit")}
              <Action
                size="xs"
                whyNot={request.whyNot.withdraw}
                loading={withdraw.isPending}
                onClick={() => withdraw.mutate({ name })}
              >
                Withdraw
              </Action>
            </Group>
          </Group>
        </Alert>
      )}
      {request?.state === "rejected" && (
        <Problem title={`Revision ${request.revision} was rejected by ${request.reviewedBy}`}>
          <Group justify="space-between">
            {request.reason}
            {edit("Edit and resubmit")}
          </Group>
        </Problem>
      )}
      {request?.state === "withdrawn" && !approved && (
        <Alert color="gray" title="The request was withdrawn">
          {edit("Edit and resubmit")}
        </Alert>
      )}
      {orders.map(({ id, summary, orderedBy, periods, done }) => (
        <Alert key={id} title={`Ordered by ${orderedBy}`}>
          <Stack gap="xs">
            <Group justify="space-between">
              <Text size="sm">{summary}</Text>
              <Action size="xs" loading={cancel.isPending} onClick={() => cancel.mutate({ name, id })}>
                Cancel the rest
              </Action>
            </Group>
            <Progress aria-label="Periods done" value={(100 * done) / periods} />
          </Stack>
        </Alert>
      ))}
    </>
  );
}
