import { Paper, SimpleGrid, Text } from "@mantine/core";
import { number } from "../../../_lib/format";
import type { Status } from "./status";

/** Every row that was read is in exactly one of the other figures. */
export function Accounting(status: Status) {
  const figures: [name: string, rows: number, meaning: string][] = [
    ["Rows read", status.readRows, "The sum of the rest"],
    ["Loaded", status.loadedRows, "Queryable in Druid"],
    ["Filtered", status.filteredRows, "Left out by the filter"],
    ["Rejected", status.rejectedRows, "Could not be read"],
    ["Unplaced", status.unplacedRows, "Out of range, or sealed out"],
    ["Yet to load", status.pendingRows, "Their period is not done"],
  ];
  return (
    <Paper component="section" aria-label="Rows" withBorder p="md">
      <SimpleGrid cols={{ base: 3, md: 6 }}>
        {figures.map(([name, rows, meaning]) => (
          <div key={name}>
            <Text size="sm">{name}</Text>
            <Text size="xl" fw={600}>
              {number(rows)}
            </Text>
            <Text size="xs" c="dimmed">
              {meaning}
            </Text>
          </div>
        ))}
      </SimpleGrid>
    </Paper>
  );
}
