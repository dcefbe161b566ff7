import { uniq, uniqBy } from "es-toolkit";
import { iso, type Span, startsOf } from "../../model/span";
import { type BackfillChoice, type Draft, draftBackfill, draftReindex } from "../../plan/order";
import { inspectAll } from "./inspect";
import { look, observed } from "./look";
import { newSpans, openPeriods } from "./open-periods";
import { type Pass, partitionsAround } from "./pass";
import { replan } from "./replan";

export type Wish = { range: Span } & (({ kind: "backfill" } & BackfillChoice) | { kind: "reindex" });

/** Works out an order from the source and Druid as they are now. Places nothing. */
export async function draftOrder(pass: Pass, id: string, wish: Wish): Promise<Draft> {
  const { ledger } = pass;
  const { settings } = ledger.revision;
  await openPeriods(pass);
  await inspectAll(pass, wish.range);
  await look(pass, startsOf(await partitionsAround(pass, await ledger.periodsIn(wish.range))));
  await replan(pass, null);
  const known = await ledger.periodsIn(wish.range);

  if (wish.kind === "reindex") {
    const revisions = uniq(known.flatMap(({ entry }) => entry?.revision ?? []));
    return draftReindex(
      id,
      known,
      settings,
      new Map(await Promise.all(revisions.map(async (each) => [each, await ledger.settingsOf(each)] as const))),
    );
  }
  // Beyond the approved range, periods and partitions are only imagined until the order is placed.
  const added = await newSpans(pass, wish.range);
  const found = await observed(pass, added.partitions);
  const periods = [...known, ...added.periods].sort((a, b) => a.start - b.start);
  const draft = draftBackfill(id, wish, periods, [...(await partitionsAround(pass, periods)), ...found], settings);
  return { ...draft, partitions: uniqBy([...draft.partitions, ...found], ({ start }) => start) };
}

/** Emptyings count as confirmed only if `confirm` is the token of a draft that showed just these. */
export async function placeOrder(
  { ledger }: Pass,
  id: string,
  wish: Wish,
  draft: Draft,
  by: string,
  confirm?: string,
): Promise<void> {
  const periods = draft.periods.map((period) =>
    confirm === draft.token ? period : { ...period, order: { id, kind: wish.kind, confirmed: null } },
  );
  const { range, ...choice } = wish;
  const emptied =
    confirm === draft.token
      ? draft.lines.filter(({ effect }) => effect === "empty").map(({ start }) => iso(start))
      : [];
  await ledger.write({
    periods,
    partitions: draft.partitions,
    order: { id, kind: wish.kind, ...range, periods: periods.length, orderedBy: by },
    audit: {
      actor: by,
      action: wish.kind,
      subject: `Ingestion ${ledger.name}`,
      detail: { id, from: iso(range.start), to: iso(range.end), ...choice, emptied },
    },
  });
}
