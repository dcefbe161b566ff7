import { DateTime, Duration } from "luxon";
import { allTime, contains, overlaps, type Span } from "./span";

/** One of Druid's retention rules. */
export interface Rule {
  type: string;
  period?: string;
  interval?: Span;
  includeFuture?: boolean;
  tieredReplicants?: Record<string, number>;
}

function reachOf({ type, period, interval, includeFuture = true }: Rule, now: number): Span {
  if (!period) return interval ?? allTime;
  const since = DateTime.fromMillis(now, { zone: "UTC" }).minus(Duration.fromISO(period)).toMillis();
  if (type === "dropBeforeByPeriod") return { start: allTime.start, end: since };
  return { start: since, end: includeFuture ? allTime.end : now };
}

/** Whether Druid would load a period's segments. The first rule to match decides: loads by overlap, drops by containment. */
export function isRetained(rules: Rule[], period: Span, now: number): boolean {
  const drops = (rule: Rule) => rule.type.startsWith("drop");
  const rule = rules.find((each) => (drops(each) ? contains : overlaps)(reachOf(each, now), period));
  if (!rule || drops(rule)) return false;
  return !rule.tieredReplicants || Object.values(rule.tieredReplicants).some((replicas) => replicas > 0);
}
