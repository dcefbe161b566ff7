import { Anchor, Group, Stack, Text, Title } from "@mantine/core";
import Link from "next/link";
import type { ReactNode } from "react";

interface Props {
  title: string;
  hint?: ReactNode;
  /** Shown opposite the title. */
  aside?: ReactNode;
  children: ReactNode;
}

const Headed = ({ order, title, hint, aside, children }: Props & { order: 1 | 2 }) => (
  <Stack component="section" aria-label={title} gap={order === 1 ? "lg" : "xs"} miw={0}>
    <Group justify="space-between" align="flex-start">
      <Stack gap={2}>
        <Title order={order}>{title}</Title>
        {hint && (
          <Text component="div" c="dimmed" size="sm">
            {hint}
          </Text>
        )}
      </Stack>
      {aside && <Group gap="xs">{aside}</Group>}
    </Group>
    {children}
  </Stack>
);

export const Page = (props: Props) => <Headed order={1} {...props} />;

export const Section = (props: Props) => <Headed order={2} {...props} />;

export const LinkTo = ({ kind, name }: { kind: "datasets" | "ingestions"; name: string }) => (
  <Anchor component={Link} href={`/${kind}/${name}`} inherit fw={500} underline="always">
    {name}
  </Anchor>
);
