import { Table, Text } from "@mantine/core";
import type { Outputs } from "../_lib/api";

export type Revision = Outputs["requests"]["list"][number];

/** A revision in words. Whatever differs from the one that runs says what it was. */
export const Summary = ({ revision }: { revision: Revision }) => (
  <Table
    aria-label={`Revision ${revision.revision} of ${revision.name}`}
    withRowBorders={false}
    verticalSpacing={3}
    horizontalSpacing={0}
  >
    <Table.Tbody>
      {revision.summary.map(({ topic, text, was }) => (
        <Table.Tr key={topic} style={{ verticalAlign: "top" }}>
          <Table.Th scope="row" w={120} c="dimmed" fw={400}>
            {topic}
          </Table.Th>
          <Table.Td fw={was === undefined ? undefined : 600} style={{ overflowWrap: "anywhere" }}>
            {text}
            {was !== undefined && (
              <Text size="sm" c="dimmed">
                was: {was}
              </Text>
            )}
          </Table.Td>
        </Table.Tr>
      ))}
    </Table.Tbody>
  </Table>
);
