import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpLink, isTRPCClientError } from "@trpc/client";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import type { AppRouter } from "../../src/api/router";

export type { Inputs, Outputs } from "../../src/api/router";

const codeOf = (error: unknown) => (isTRPCClientError<AppRouter>(error) ? error.data?.code : undefined);

function signInIfNeeded(error: unknown) {
  if (codeOf(error) !== "UNAUTHORIZED") return;
  location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, refetchOnWindowFocus: false } },
  queryCache: new QueryCache({ onError: signInIfNeeded }),
  // Any change may show anywhere. Samples and previews are too costly to take again for that.
  mutationCache: new MutationCache({
    onError: signInIfNeeded,
    onSettled: () => void queryClient.invalidateQueries({ predicate: ({ meta }) => !meta?.isCostly }),
  }),
});

export const client = createTRPCClient<AppRouter>({ links: [httpLink({ url: "/api/trpc" })] });

export const api = createTRPCOptionsProxy<AppRouter>({ client, queryClient });

export const live = { refetchInterval: 1000 };
export const costly = { meta: { isCostly: true } };

export const messageOf = (error: { message: string }): string =>
  isTRPCClientError(error) && !error.data ? "Henge does not answer. Check that it is running." : error.message;
