import { byPeriod, type Span } from "./span";

/** A segment as the Broker knows it. */
export interface ServedSegment extends Span {
  version: string;
  partition: number;
}

export interface Segment extends ServedSegment {
  id: string;
  size: number;
  /** Holds no rows, and hides older segments. */
  tombstone: boolean;
  compacted: boolean;
}

/** For each period, the segments that a query would read: at each moment, those of the newest version. */
export function visibleIn(used: Segment[], periods: readonly Span[]): Map<number, Segment[]> {
  const found = byPeriod(used, periods);
  for (const period of periods) {
    const segments = found.get(period.start) ?? [];
    const edges = new Set([period.start, ...segments.flatMap(({ start, end }) => [start, end])]);
    const visible = new Set<Segment>();
    for (const edge of edges) {
      if (edge < period.start || edge >= period.end) continue;
      const covering = segments.filter(({ start, end }) => start <= edge && edge < end);
      const newest = covering
        .map(({ version }) => version)
        .sort()
        .at(-1);
      for (const segment of covering) if (segment.version === newest) visible.add(segment);
    }
    found.set(period.start, [...visible]);
  }
  return found;
}

export const idsOf = (segments: Segment[]): string[] => segments.map((segment) => segment.id).sort();

/** Whether the Broker answers from exactly these segments. */
export function isServed(segments: Segment[], served: ServedSegment[]): boolean {
  const key = ({ version, partition }: ServedSegment) => `${version} ${partition}`;
  const [wanted, found] = [new Set(segments.map(key)), new Set(served.map(key))];
  return (
    segments.every((segment) => segment.tombstone || found.has(key(segment))) &&
    served.every((each) => wanted.has(key(each)))
  );
}
