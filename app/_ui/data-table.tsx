import { Box, Paper, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

export interface Column<T> {
  title: string;
  cell(row: T): ReactNode;
  align?: "right";
  /** Long text. The other columns keep to one line. */
  wraps?: boolean;
}

interface Props<T> {
  label: string;
  columns: Column<T>[];
  rows: T[];
  /** What to say when there are no rows. */
  empty?: ReactNode;
}

export function DataTable<T>({ label, columns, rows, empty }: Props<T>) {
  if (rows.length === 0) {
    return (
      <Paper withBorder p="lg">
        <Text c="dimmed" size="sm" ta="center">
          {empty}
        </Text>
      </Paper>
    );
  }
  const styleOf = ({ align, wraps }: Column<T>) =>
    wraps
      ? { overflowWrap: "anywhere" as const, minWidth: 200 }
      : { textAlign: align, whiteSpace: "nowrap" as const, width: columns.some((each) => each.wraps) ? 1 : undefined };
  return (
    <Paper withBorder>
      <Box style={{ overflowX: "auto" }} tabIndex={0} role="group" aria-label={label}>
        <Table aria-label={label} horizontalSpacing="md" tabularNums>
          <Table.Thead>
            <Table.Tr>
              {columns.map((column) => (
                <Table.Th key={column.title} style={styleOf(column)}>
                  {column.title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {[...rows.entries()].map(([position, row]) => (
              <Table.Tr key={position}>
                {columns.map((column) => (
                  <Table.Td key={column.title} style={styleOf(column)}>
                    {column.cell(row)}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Box>
    </Paper>
  );
}

/** Rows of data, with whatever columns they have. */
export function RowsTable({ rows, ...table }: Omit<Props<Record<string, unknown>>, "columns">) {
  const textOf = (value: unknown) =>
    typeof value === "string" ? value : value === null || value === undefined ? "" : JSON.stringify(value);
  const columns = [...new Set(rows.flatMap(Object.keys))].map((name) => ({
    title: name === "__time" ? "time" : name,
    align: rows.some((row) => typeof row[name] === "number") ? ("right" as const) : undefined,
    cell: (row: Record<string, unknown>) => textOf(row[name]).slice(0, 80),
  }));
  return <DataTable {...table} rows={rows} columns={columns} />;
}
