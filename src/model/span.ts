/** A stretch of time in epoch milliseconds: `start` belongs to it and `end` does not. */
export interface Span {
  start: number;
  end: number;
}

/** The years 1000 to 9999. A row dated outside them was misread. */
export const allTime: Span = { start: Date.UTC(1000, 0), end: Date.UTC(10000, 0) };

export const iso = (time: number): string => new Date(time).toISOString();

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

export const widen = ({ start, end }: Span, by: number): Span => ({ start: start - by, end: end + by });

export const byStart = (a: Span, b: Span): number => a.start - b.start;

/** The same time as the fewest spans, in order. */
export function merge(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted(byStart)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** The members of `sorted`, which do not overlap each other, that overlap `span`. */
export function within<T extends Span>(sorted: readonly T[], span: Span): T[] {
  const first = (test: (item: T) => boolean) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (test(sorted[middle] as T)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return sorted.slice(
    first((item) => item.end > span.start),
    first((item) => item.start >= span.end),
  );
}

/** For each period's start, the items that overlap that period. */
export function byPeriod<T extends Span>(items: readonly T[], periods: readonly Span[]): Map<number, T[]> {
  const sorted = periods.toSorted(byStart);
  const found = new Map<number, T[]>(sorted.map((period) => [period.start, []]));
  for (const item of items) for (const period of within(sorted, item)) found.get(period.start)?.push(item);
  return found;
}

/** Druid's spelling of a span. */
export const intervalOf = ({ start, end }: Span): string => `${iso(start)}/${iso(end)}`;

/** From the first start to the last end. */
export const hullOf = (spans: readonly Span[]): Span => ({
  start: spans.reduce((first, { start }) => Math.min(first, start), Infinity),
  end: spans.reduce((last, { end }) => Math.max(last, end), -Infinity),
});

export const startsOf = (spans: readonly Span[]): number[] => spans.map(({ start }) => start);
