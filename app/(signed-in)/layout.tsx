"use client";

import { Badge, Box, Button, Container, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, Suspense } from "react";
import { api } from "../_lib/api";
import { Loaded } from "../_ui/loaded";
import { Wordmark } from "../_ui/wordmark";

async function signOut() {
  await fetch("/api/auth/sign-out", { method: "POST", headers: { "content-type": "application/json" }, body: "{}" });
  location.assign("/sign-in");
}

export default function SignedInLayout({ children }: { children: ReactNode }) {
  const me = useQuery(api.people.me.queryOptions());
  return (
    <>
      <Box component="header" style={{ borderBottom: "1px solid var(--mantine-color-default-border)" }}>
        <Container size="xl">
          <Group mih={56} justify="space-between">
            <Group gap="lg">
              <Wordmark />
              {me.data && <Navigation />}
            </Group>
            {me.data && (
              <Group gap="xs">
                <Text size="sm" c="dimmed">
                  {me.data.email}
                </Text>
                <Button variant="subtle" color="gray" size="compact-sm" onClick={signOut}>
                  Sign out
                </Button>
              </Group>
            )}
          </Group>
        </Container>
      </Box>
      <Container component="main" size="xl" py="xl">
        <Loaded query={me}>{() => <Suspense>{children}</Suspense>}</Loaded>
      </Container>
    </>
  );
}

function Navigation() {
  const path = usePathname();
  const open = useQuery(api.requests.list.queryOptions(undefined, { refetchInterval: 5000 })).data?.length;
  const link = (href: string, label: string, count?: number) => (
    <Button
      component={Link}
      href={href}
      size="compact-md"
      fz="sm"
      variant={path.startsWith(href) ? "light" : "subtle"}
      color={path.startsWith(href) ? undefined : "gray"}
      aria-current={path.startsWith(href) ? "page" : undefined}
      rightSection={count ? <Badge size="sm">{count}</Badge> : undefined}
    >
      {label}
    </Button>
  );
  return (
    <Group component="nav" gap={4}>
      {link("/datasets", "Catalog")}
      {link("/ingestions", "Ingestions")}
      {link("/requests", "Review", open)}
    </Group>
  );
}
