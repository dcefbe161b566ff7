"use client";

import { Button, Center, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Failed } from "../_ui/loaded";
import { Wordmark } from "../_ui/wordmark";

async function signIn(form: FormData): Promise<void> {
  const reply = await fetch("/api/auth/sign-in/email", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(Object.fromEntries(form)),
  });
  if (reply.status === 429) throw new Error("There have been too many attempts. Wait a minute and try again.");
  if (reply.status === 400 || reply.status === 401) throw new Error("That email address and password do not match.");
  if (!reply.ok) throw new Error(`Henge could not sign you in: ${await reply.text()}`);
  // Only ever to a page of this site, whatever the link said.
  const next = new URL(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  location.assign(next.origin === location.origin ? next : "/");
}

export default function SignInPage() {
  const attempt = useMutation({ mutationFn: signIn });
  return (
    <Center component="main" mih="85vh" p="md">
      <Stack w={360}>
        <Wordmark />
        <Paper
          component="form"
          method="post"
          withBorder
          p="lg"
          onSubmit={(event) => {
            event.preventDefault();
            attempt.mutate(new FormData(event.currentTarget));
          }}
        >
          <Stack>
            <Title order={1} size="h2">
              Sign in
            </Title>
            <TextInput
              label="Email"
              name="email"
              type="email"
              autoComplete="username"
              required
              withAsterisk={false}
              autoFocus
            />
            <PasswordInput
              label="Password"
              name="password"
              autoComplete="current-password"
              required
              withAsterisk={false}
            />
            <Failed error={attempt.error} />
            <Button type="submit" loading={attempt.isPending || attempt.isSuccess}>
              Sign in
            </Button>
          </Stack>
        </Paper>
        <Text size="sm" c="dimmed">
          No account? An admin can add you.
        </Text>
      </Stack>
    </Center>
  );
}
