import { createTRPCClient, httpLink } from "@trpc/client";
import type { AppRouter } from "../api/router";
import { HengeError } from "../model/errors";

export function api() {
  const { HENGE_URL: url, HENGE_API_KEY: key } = process.env;
  if (!url || !/^https?:\/\//.test(url))
    throw new HengeError("invalid", "Set HENGE_URL to where Henge is served, such as http://127.0.0.1:4700.");
  if (!key?.trim())
    throw new HengeError("invalid", "Set HENGE_API_KEY to the key that `henge init` or `henge user add` printed.");
  return clientOf(url, key.trim());
}

export const clientOf = (url: string, key: string) =>
  createTRPCClient<AppRouter>({
    links: [
      httpLink({
        url: `${url.replace(/\/+$/, "")}/api/trpc`,
        headers: { authorization: `Bearer ${key}` },
        async fetch(input, init) {
          const reply = await fetch(input, init).catch(() => {
            throw new HengeError(
              "unavailable",
              `Nothing answers at ${url}. Check HENGE_URL, and that \`henge serve\` is running.`,
            );
          });
          if (reply.headers.get("content-type")?.includes("json")) return reply;
          throw new HengeError(
            "unavailable",
            `What answers at ${url} is not Henge (HTTP ${reply.status}). Check HENGE_URL.`,
          );
        },
      }),
    ],
  });

export type Api = ReturnType<typeof clientOf>;
