import { Stack, Text } from "@mantine/core";
import type { Outputs } from "../_lib/api";
import { counted, number } from "../_lib/format";
import { RowsTable } from "./data-table";
import { Problem } from "./loaded";

export const Preview = ({
  preview: { rows, problems, estimate },
}: {
  preview: Outputs["requests"]["previewDraft"];
}) => (
  <Stack gap="xs">
    {problems.map((problem) => (
      <Problem key={problem} color="yellow">
        {problem}
      </Problem>
    ))}
    <RowsTable
      label="Rows as they would be stored"
      rows={rows.slice(0, 6)}
      empty="The sample has no row that would load."
    />
    {estimate && (
      <Text size="sm" c="dimmed">
        Of {counted(estimate.sampledRows, "sampled row")}, {number(estimate.loadedRows)} would load, and be stored as{" "}
        {number(estimate.storedRows)}.
      </Text>
    )}
  </Stack>
);
