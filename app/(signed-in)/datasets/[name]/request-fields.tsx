import { Group, NativeSelect, NumberInput, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "../../../_lib/api";
import type { Dataset, Draft } from "./draft";

interface Props {
  dataset: Dataset;
  draft: Draft;
  isEdit: boolean;
  onChange(change: Partial<Draft>): void;
}

const granularities = [{ value: "none", label: "millisecond" }, "second", "minute", "hour", "day", "month"];

export function RequestFields({ dataset, draft, isEdit, onChange }: Props) {
  const teams = useQuery(api.people.me.queryOptions()).data?.teams ?? [];
  /** An emptied field is left out of the manifest, so that its default applies. */
  const field = (key: keyof Draft, shownIfAbsent = "") => ({
    value: String(draft[key] ?? shownIfAbsent),
    onChange: (event: { target: { value: string } }) => onChange({ [key]: event.target.value || undefined }),
  });
  const dateType = (value = "") => (/^(\d{4}-\d\d-\d\d)?$/.test(value) ? "date" : "text");
  const finest = ["hour", "day", "month"].includes(dataset.finest) ? dataset.finest : "minute";
  return (
    <>
      <TextInput
        label="Name"
        description="Also the table's name in Druid"
        required
        withAsterisk={false}
        disabled={isEdit}
        {...field("name")}
      />
      <Group grow align="flex-start" gap="sm">
        <TextInput
          label="From"
          description={`In ${dataset.zone}`}
          type={dateType(draft.start)}
          required
          withAsterisk={false}
          {...field("start")}
        />
        <TextInput label="Up to" description="Empty keeps loading" type={dateType(draft.end)} {...field("end")} />
      </Group>
      <Group grow align="flex-start" gap="sm">
        <NativeSelect
          label="Keep time to the"
          description="Coarser is smaller"
          data={granularities}
          {...field("queryGranularity", finest)}
        />
        <NativeSelect
          label="Period"
          description="What loads at once"
          data={[{ value: "", label: "automatic" }, "hour", "day", "month"]}
          {...field("segmentGranularity")}
        />
      </Group>
      <NumberInput
        label="Bad rows allowed"
        description="In each partition. One more, and it fails instead of loading."
        min={0}
        allowDecimal={false}
        hideControls
        value={draft.maxRejectedRows ?? 0}
        onChange={(value) => onChange({ maxRejectedRows: Number(value) || undefined })}
      />
      {dataset.clusters.length > 1 && <NativeSelect label="Cluster" data={dataset.clusters} {...field("cluster")} />}
      {teams.length > 1 && !isEdit && (
        <NativeSelect label="Team" required withAsterisk={false} data={["", ...teams]} {...field("team")} />
      )}
      <Textarea label="Purpose" description="Tell the reviewer what it is for" rows={2} {...field("description")} />
    </>
  );
}
