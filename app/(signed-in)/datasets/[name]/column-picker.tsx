import { Checkbox, Chip, Group, Text } from "@mantine/core";
import type { MetricType } from "../../../../src/model/ingestion";
import { DataTable } from "../../../_ui/data-table";
import { type Dataset, type Draft, hasMetric, isDimension, toggleDimension, toggleMetric } from "./draft";

type Column = Dataset["columns"][number];

const ofText: MetricType[] = ["distinct", "first", "last"];
const ofNumbers: MetricType[] = ["sum", "min", "max", "quantiles", ...ofText];

const types: Record<Column["type"], [words: string, metrics: MetricType[]]> = {
  string: ["text", ofText],
  boolean: ["true or false", ofText],
  long: ["whole number", ofNumbers],
  double: ["number", ofNumbers],
  nested: ["list or object", []],
  unknown: ["no value seen", ofNumbers],
};

export function ColumnPicker({
  dataset,
  draft,
  onChange,
}: {
  dataset: Dataset;
  draft: Draft;
  onChange(draft: Draft): void;
}) {
  const { time } = dataset.manifest;
  const isTime = ({ name }: Column) => !!time && "column" in time && time.column === name;
  return (
    <DataTable
      label="Columns"
      rows={dataset.columns}
      empty="Columns appear here once the dataset has a file to sample."
      columns={[
        {
          title: "Column",
          cell: ({ name }) => (
            <Text inherit fw={500}>
              {name}
            </Text>
          ),
        },
        {
          title: "Type",
          cell: (column) => (
            <Text inherit c="dimmed">
              {isTime(column) ? "the row's time" : types[column.type][0]}
            </Text>
          ),
        },
        {
          title: "Dimension",
          cell: (column) =>
            !isTime(column) &&
            column.type !== "nested" && (
              <Checkbox
                aria-label={`Group by ${column.name}`}
                checked={isDimension(draft, column.name)}
                onChange={() => onChange(toggleDimension(draft, column.name))}
              />
            ),
        },
        {
          title: "Metrics",
          wraps: true,
          cell: (column) => (
            <Group gap={4}>
              {(isTime(column) ? [] : types[column.type][1]).map((type) => (
                <Chip
                  key={type}
                  size="xs"
                  aria-label={`${type} of ${column.name}`}
                  checked={hasMetric(draft, column.name, type)}
                  onChange={() => onChange(toggleMetric(draft, column.name, type))}
                >
                  {type}
                </Chip>
              ))}
            </Group>
          ),
        },
      ]}
    />
  );
}
