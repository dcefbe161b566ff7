import { countBy, sumBy } from "es-toolkit";
import { label, parseTime, periodAt } from "../../model/calendar";
import { HengeError } from "../../model/errors";
import { spanCountProblem } from "../../model/resolve-timing";
import type { Settings } from "../../model/settings";
import { iso, type Span } from "../../model/span";
import { count } from "../../model/words";
import type { Draft, Effect } from "../../plan/order";
import type { Context } from "../henge";
import { draftOrder, placeOrder, type Wish } from "../poller/order";
import { runId } from "../poller/pass";
import { actOn } from "./act";

export interface OrderInput {
  name: string;
  kind: "backfill" | "reindex";
  from: string;
  to: string;
  all: boolean;
  withoutMissing: boolean;
  dryRun: boolean;
  /** The `token` of a preview. It confirms the emptyings that the preview showed. */
  confirm?: string;
}

/** Previews a backfill or reindex and, unless it is a dry run, places it. */
export function order(context: Context, input: OrderInput) {
  const { name, kind, all, withoutMissing } = input;
  return actOn(context, name, kind, async (pass) => {
    const { settings } = pass.ledger.revision;
    if (!pass.ledger.claimed)
      throw new HengeError(
        "conflict",
        `Henge has not been able to write to ${settings.datasource} yet. \`henge status ${name}\` says why.`,
      );
    const { range, note } = rangeOf(input, settings, pass.now());
    const wish: Wish = kind === "backfill" ? { kind, range, all, withoutMissing } : { kind, range };
    const id = runId(pass, kind);
    const draft = await draftOrder(pass, id, wish);

    const refusal = kind === "reindex" && draft.lines.find(({ effect }) => effect === "fail");
    if (refusal)
      throw new HengeError("invalid", `${label(refusal.start, settings.zone, settings.periodSize)}: ${refusal.reason}`);
    const isPlaced = !input.dryRun && draft.periods.length > 0;
    if (isPlaced) await placeOrder(pass, id, wish, draft, context.actor.email, input.confirm);
    return {
      id: isPlaced ? id : null,
      from: iso(range.start),
      to: iso(range.end),
      note,
      /** Part of what was asked for is still in the future. */
      endsEarly: range.end < parseTime(input.to, settings.zone),
      zone: settings.zone,
      periodSize: settings.periodSize,
      /** How many periods it would do something about. */
      ordered: draft.periods.length,
      effects: countBy(draft.lines, ({ effect }) => effect) as Partial<Record<Effect, number>>,
      periods: draft.lines.map((line) => ({ ...line, start: iso(line.start), end: iso(line.end) })),
      reads: draft.reads,
      totals: totalsOf(draft),
      counting: draft.counting,
      token: draft.token,
    };
  });
}

/** Druid replaces whole periods, so a range that cuts one is widened to hold it. */
function rangeOf({ from, to }: OrderInput, settings: Settings, now: number): { range: Span; note: string | null } {
  const { zone, periodSize } = settings;
  const asked = { start: parseTime(from, zone), end: parseTime(to, zone) };
  if (asked.end <= asked.start)
    throw new HengeError("invalid", `The range is empty: "to" is exclusive, and must come after "from".`);
  const present = periodAt(settings, now).end;
  if (asked.start >= present) throw new HengeError("invalid", `${from} is still in the future.`);
  const range = {
    start: periodAt(settings, asked.start).start,
    end: Math.min(periodAt(settings, asked.end - 1).end, present),
  };
  const tooLong = spanCountProblem(settings, range.end - range.start);
  if (tooLong) throw new HengeError("invalid", tooLong);

  const shown = `${label(range.start, zone, periodSize)} up to ${label(range.end, zone, periodSize)}`;
  if (range.start < asked.start || range.end > asked.end)
    return { range, note: `Widened to whole ${periodSize}s, since Druid replaces nothing less: ${shown}.` };
  return { range, note: range.end < asked.end ? `Cut short at the present: ${shown}.` : null };
}

function totalsOf({ lines, reads }: Draft): string[] {
  const total = (effect: Effect, fate: string) => {
    const periods = lines.filter((line) => line.effect === effect);
    const rows = sumBy(periods, (line) => line.rows);
    return periods.length > 0
      ? `${count(periods.length, "period")}${rows > 0 ? ` with ${count(rows, "row")}` : ""} will be ${fate}`
      : [];
  };
  if (lines.length === 0) return ["No period in the range needs it"];
  return [
    total("load", "loaded"),
    total("replace", "replaced"),
    total("rebuild", "rebuilt"),
    total("empty", "emptied, but for any late rows"),
    total("wait", "left waiting for input"),
    total("fail", "tried again, and may fail again"),
    total("skip", "left alone"),
    reads.files > 0
      ? `${count(reads.files, "file")} of ${count(reads.partitions, "partition")} will be read: ${count(reads.bytes, "byte")}`
      : [],
  ].flat();
}
