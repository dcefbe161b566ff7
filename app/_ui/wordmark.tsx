import { Group, Image, Text } from "@mantine/core";

export const Wordmark = () => (
  <Group gap={8} wrap="nowrap">
    <Image src="/icon.svg" alt="" w={22} h={22} />
    <Text fw={700} size="lg">
      Henge
    </Text>
  </Group>
);
