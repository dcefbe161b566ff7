import { isUncounted } from "../../src/model/partition";
import { isOpen } from "../../src/model/run";
import { periodsAffectedBy } from "../../src/plan/surroundings";
import { Superseded } from "../../src/service/poller/ledger";

const inOrder = (records) => [...records].sort((a, b) => a.start - b.start);
const firstInLine = (records, limit) => records.sort((a, b) => b.live - a.live || b.start - a.start).slice(0, limit);
const countAt = (partition) => (isUncounted(partition) ? (partition.retry?.at ?? 0) : Infinity);

/** One ingestion's ledger in memory. It passes test/contract/ledger.test.ts, as the database's does. */
export function modelLedger(name, settings) {
  const head = { state: "active", version: 0, claimed: false, opened: null };
  const revisions = [settings];
  const [periods, partitions, runs] = [new Map(), new Map(), new Map()];
  const openRuns = () => [...runs.values()].filter(isOpen);
  const stir = (starts) => {
    for (const start of starts) if (periods.has(start)) periods.set(start, { ...periods.get(start), planAt: 0 });
  };

  function write(ledger, changes) {
    if (head.version !== ledger.version) throw new Superseded();
    const claimsOf = (run) =>
      (run.kind === "census" ? run.reads : run.periods).map(({ start }) => `${run.kind === "census"} ${start}`);
    const open = new Map([...openRuns(), ...(changes.runs ?? [])].map((run) => [run.id, run]));
    const claims = [...open.values()].filter(isOpen).flatMap(claimsOf);
    if (new Set(claims).size < claims.length) throw new Error("Two open runs would claim one period");

    for (const start of changes.drop?.periods ?? []) periods.delete(start);
    for (const start of changes.drop?.partitions ?? []) partitions.delete(start);
    for (const period of changes.periods ?? []) periods.set(period.start, period);
    for (const partition of changes.partitions ?? []) partitions.set(partition.start, partition);
    for (const run of changes.runs ?? []) runs.set(run.id, run);
    const affected = changes.replanAll ? "all" : periodsAffectedBy(changes.partitions ?? [], settings);
    stir(affected === "all" ? periods.keys() : affected);
    const next = {
      version: head.version + 1,
      claimed: head.claimed || !!changes.claimed,
      opened: changes.opened ?? head.opened,
    };
    for (const each of [head, ledger]) Object.assign(each, next);
  }

  function open() {
    const ledger = {
      name,
      ...head,
      revision: { number: revisions.length, settings: revisions.at(-1) },
      settingsOf: async (number) => revisions[number - 1],
      periodsAt: async (starts) => inOrder(starts.flatMap((start) => periods.get(start) ?? [])),
      periodsIn: async (span, limit) =>
        inOrder(periods.values())
          .filter(({ start }) => span.start <= start && start < span.end)
          .slice(0, limit),
      stirredPeriods: async (now, limit) =>
        inOrder(periods.values())
          .filter(({ planAt }) => planAt !== null && planAt <= now)
          .reverse()
          .slice(0, limit),
      busyPeriods: async (limit) => [
        ...inOrder(periods.values()).filter(({ state }) => state === "running"),
        ...firstInLine(
          [...periods.values()].filter(({ state, planAt }) => state === "queued" && planAt === null),
          limit,
        ),
      ],
      partitionsAt: async (starts, feeding = []) =>
        inOrder(partitions.values()).filter(
          ({ start, feeds }) => starts.includes(start) || feeds.some((fed) => feeding.includes(fed)),
        ),
      uncountedPartitions: async (now, limit) =>
        firstInLine(
          [...partitions.values()].filter((each) => countAt(each) <= now),
          limit,
        ),
      partitionStarts: async (which) =>
        inOrder(partitions.values())
          .filter(({ state }) => which === "all" || state === which)
          .map(({ start }) => start)
          .reverse(),
      nextDue: async (now) =>
        Math.min(
          ...[...periods.values()].map(({ planAt }) => planAt ?? Infinity),
          ...[...partitions.values()].map(countAt).filter((at) => at > now),
        ),
      openRuns: async () => openRuns(),
      write: async (changes) => write(ledger, changes),
    };
    return ledger;
  }

  return {
    head,
    revisions,
    periods,
    partitions,
    runs,
    open,
    openRuns,
    /** As the service does for an approval, a pause or a resume. */
    change({ state = head.state, approve }) {
      if (approve) revisions.push(approve);
      Object.assign(head, { state, version: head.version + 1 });
      stir(periods.keys());
    },
  };
}
