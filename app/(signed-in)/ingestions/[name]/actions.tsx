import { Modal, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api } from "../../../_lib/api";
import { Action } from "../../../_ui/action";
import { Failed } from "../../../_ui/loaded";
import { OrderForm } from "./order-form";
import { editPath, type Status } from "./status";

const titles = { backfill: "Backfill", reindex: "Reindex", retire: "Retire" };

export function Actions({ status }: { status: Status }) {
  const { name, state, whyNot, counts } = status;
  const router = useRouter();
  const [dialog, setDialog] = useState<keyof typeof titles | null>(null);
  const close = () => setDialog(null);
  const sync = useMutation(api.ingestions.sync.mutationOptions());
  const setState = useMutation(api.ingestions.setState.mutationOptions({ onSuccess: close }));
  const toggle = state === "paused" || state === "retired" ? "resume" : "pause";
  if (!status.approved) return null;
  return (
    <>
      <Action whyNot={whyNot.sync} loading={sync.isPending} onClick={() => sync.mutate({ name })}>
        Check now
      </Action>
      <Action whyNot={whyNot.backfill} onClick={() => setDialog("backfill")}>
        Backfill
      </Action>
      <Action
        whyNot={whyNot.reindex ?? (counts.outdated || status.revision > 1 ? null : "No period is outdated.")}
        onClick={() => setDialog("reindex")}
      >
        Reindex
      </Action>
      <Action whyNot={state === "retired" ? whyNot.sync : null} onClick={() => router.push(editPath(status))}>
        Edit
      </Action>
      <Action
        whyNot={whyNot[toggle]}
        loading={setState.isPending}
        onClick={() => setState.mutate({ name, verb: toggle })}
      >
        {toggle === "pause" ? "Pause" : "Resume"}
      </Action>
      <Action whyNot={whyNot.retire} onClick={() => setDialog("retire")}>
        Retire
      </Action>
      <Failed error={sync.error ?? setState.error} />

      <Modal
        opened={dialog !== null}
        onClose={close}
        size="lg"
        title={dialog && `${titles[dialog]} ${name}`}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        {dialog === "retire" ? (
          <Stack>
            <Text size="sm">
              Henge will stop watching the source. The data stays in Druid, and you can resume later.
            </Text>
            <Action
              variant="filled"
              loading={setState.isPending}
              onClick={() => setState.mutate({ name, verb: "retire" })}
            >
              Retire the ingestion
            </Action>
          </Stack>
        ) : (
          dialog && <OrderForm kind={dialog} status={status} onDone={close} />
        )}
      </Modal>
    </>
  );
}
