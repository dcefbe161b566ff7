/** What is remembered of failures of the machinery, which are tried again. Faults of the data are not. */
export interface Retry {
  attempts: number;
  at: number;
  error: string;
  /** How many may share the next run. Halving it finds the one that spoils a shared run. */
  shareLimit: number;
}

const firstDelayMs = 2000;
const longestDelayMs = 30 * 60_000;

/** Attempts are counted once it has run alone, since until then the fault may be another's. */
export function retryAfter(before: Retry | null, error: string, sharedBy: number, now: number): Retry {
  const attempts = (before?.attempts ?? 0) + (sharedBy === 1 ? 1 : 0);
  const delay = Math.min(firstDelayMs * 2 ** attempts, longestDelayMs);
  return { attempts, at: now + delay, error, shareLimit: Math.ceil(sharedBy / 2) };
}

/** From here on it shows as failed, though it is still tried again. */
export const isLasting = (retry: Retry): boolean => retry.attempts >= 3;
