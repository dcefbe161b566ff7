import { vi } from "vitest";

/** Repeats an assertion until it holds. Unlike `expect.poll`, it works in concurrent tests and in their helpers. */
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 180_000, interval: 150 });
