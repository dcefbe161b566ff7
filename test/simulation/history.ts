import assert from "node:assert/strict";
import { pickBy } from "es-toolkit";
import { DruidUnavailable } from "../../src/druid/http";
import { fingerprintOf } from "../../src/model/partition";
import { slotStates } from "../../src/model/run";
import { inspectAll } from "../../src/service/poller/inspect";
import { look } from "../../src/service/poller/look";
import { draftOrder, placeOrder } from "../../src/service/poller/order";
import { reconcile } from "../../src/service/poller/reconcile";
import { slotsOf } from "../../src/service/poller/slots";
import { draftUndo, startUndo } from "../../src/service/poller/undo";
import { folderSource } from "../../src/sources/folders";
import { settingsFor } from "../support/settings";
import { modelDruid } from "./model-druid";
import { modelLedger } from "./model-ledger";
import { modelStore } from "./model-store";
import { spanOf } from "./model-task";
import { oracle } from "./oracle";
import { hourMs, path, producer } from "./producer";
import { randomFrom } from "./random";
import { scheduler } from "./scheduler";

const start = Date.UTC(2026, 2, 1);
const datasource = "clicks";

/** Tasks may read this many times what was written. */
const readBound = 8;

/** Plays one seeded history of faults through the real planner and state machine, and throws if a promise breaks. */
export async function playHistory(seed) {
  const random = randomFrom(seed);
  const isDaily = random.chance(0.1);
  const hours = isDaily ? 24 : random.int(2, 7);
  const range = { start, end: start + hours * hourMs };
  const periodMs = isDaily ? 24 * hourMs : hourMs;
  const revision = (more) =>
    settingsFor({
      path,
      ingestion: {
        name: datasource,
        end: new Date(range.end).toISOString(),
        segmentGranularity: isDaily ? "day" : "hour",
        ...more,
      },
    });

  const store = modelStore();
  const druid = modelDruid(store, random.int(1, 4));
  const ledger = modelLedger(datasource, revision({}));
  const source = producer(
    store,
    random,
    Array.from({ length: hours + 2 }, (_, n) => start + (n - 1) * hourMs),
  );
  const judge = oracle({ datasource, druid, ledger, partitions: source.partitions });
  const world = scheduler();
  const pollers = random.int(1, 2);
  const tally = { crashes: 0, orders: 0 };
  let now = Date.UTC(2026, 3, 1);
  let lostCalls = random.pick([0, 0.01, 0.04]);
  let ids = 0;

  function passOf(process) {
    const opened = ledger.open();
    const write = opened.write;
    // The write and its check are one step.
    const watched = {
      ...pickBy(opened, (value) => typeof value === "function"),
      write: (changes) => {
        const version = ledger.head.version;
        const done = write(changes);
        if (ledger.head.version !== version) judge.wrote(changes);
        return done;
      },
    };
    const api = process.wrap(druid.api, () => {
      if (random.chance(lostCalls)) throw new DruidUnavailable("The call or its reply was lost.");
    });
    const ownRuns = async () =>
      ledger
        .openRuns()
        .filter(({ state }) => slotStates.includes(state))
        .map(({ id }) => id);
    process.slots ??= slotsOf({ slots: api.slots, ownRuns, now: () => now });
    const { list, inputSource } = folderSource(store, opened.revision.settings.source);
    return {
      ledger: Object.assign(opened, process.wrap(watched)),
      druid: api,
      source: { inputSource, ...process.wrap({ list }) },
      slots: process.slots,
      now: () => now,
      newId: () => String(++ids),
    };
  }

  const poll = (process, isThorough) => async () => {
    const pass = passOf(process);
    await look(
      pass,
      (await pass.ledger.partitionStarts("all")).filter(() => isThorough || random.chance(0.4)),
    );
    process.planned = await reconcile(pass, null, process.planned);
    if (pass.ledger.claimed && (isThorough || random.chance(0.05))) await inspectAll(pass);
  };

  const order = (process, wish, confirms) => async () => {
    const pass = passOf(process);
    if (!pass.ledger.claimed || pass.ledger.state !== "active") return;
    const id = `order-${++ids}`;
    const draft = await draftOrder(pass, id, wish);
    if (confirms) for (const line of draft.lines) if (line.effect === "empty") judge.mayLose.add(line.start);
    if (wish.kind === "backfill") for (const period of draft.periods) judge.erasedByHand.delete(period.start);
    await placeOrder(pass, id, wish, draft, "someone", confirms ? draft.token : undefined);
    tally.orders++;
  };

  const somePeriod = () => random.pick([...ledger.periods.values()]) ?? { start, end: start + periodMs };
  const idle = () => source.partitions.filter(({ steps }) => steps.length === 0);
  const isSeen = async ({ start, folder }) => {
    const files = (await store.list(folder).catch(() => null))?.filter(({ name }) => name !== "_SUCCESS");
    const known = ledger.partitions.get(start);
    const marker = (await store.list(folder).catch(() => null))?.find(({ name }) => name === "_SUCCESS");
    return !!files && known?.fingerprint === fingerprintOf(files) && known.markers[0]?.stamp === marker?.stamp;
  };

  /** What people ask of Henge, between two passes of one of its processes. */
  const asks = [
    (process) =>
      order(
        process,
        { kind: "backfill", range: somePeriod(), all: random.chance(0.5), withoutMissing: false },
        random.chance(0.5),
      ),
    (process) => order(process, { kind: "reindex", range }, false),
    (process) => async () => {
      const pass = passOf(process);
      const target = ledger.runs.get(somePeriod().entry?.run);
      if (target) await startUndo(pass, await draftUndo(pass, target), "someone");
    },
  ];

  /** Each is `[weight, event]`. */
  const events = [
    [
      30,
      () => {
        const partition = random.pick(idle().filter(({ current }) => !current));
        if (partition)
          source.write(partition, random.pick(["good", "good", "good", "good", "good", "good", "empty", "corrupt"]));
      },
    ],
    [
      8,
      () => idle().length > 0 && source.write(random.pick(idle()), random.pick(["good", "good", "empty", "corrupt"])),
    ],
    [
      2,
      () => {
        const partition = random.pick(idle());
        if (partition?.current && !partition.isDeleted) source.append(partition);
      },
    ],
    [
      4,
      async () => {
        // Retention deletes old data. Nobody could tell that a partition was once larger than it was ever seen to be.
        const partition = random.pick(idle());
        if (partition?.current && !partition.isDeleted && (await isSeen(partition))) source.delete(partition);
      },
    ],
    [
      10,
      () => {
        const paths = druid
          .active()
          .flatMap(({ spec }) => (spec.dataSchema.dataSource === datasource && spec.ioConfig.inputSource.files) || []);
        const partition = random.pick(
          idle().filter(({ folder }) => paths.some((each) => each.startsWith(`/${folder}/`))),
        );
        if (partition?.current.kind === "good" && !partition.isDeleted) source.correct(partition);
      },
    ],
    // A worker's mount flickers, and it skips its next file.
    [4, () => druid.active().length > 0 && Object.assign(random.pick(druid.active()), { isBlind: true })],
    [
      2,
      () => {
        store.isDown = !store.isDown && random.chance(0.5);
      },
    ],
    [
      4,
      () => {
        const length = isDaily ? periodMs : random.pick([1, 1, 2, 4]) * hourMs;
        const at = somePeriod().start;
        druid.compact(datasource, { start: at - (at % length), end: at - (at % length) + length });
      },
    ],
    [
      4,
      () =>
        druid.active().length > 0 &&
        Object.assign(random.pick(druid.active()), { state: "failed", error: "The worker was lost." }),
    ],
    [
      5,
      () => {
        world.crash(random.pick(world.processes));
        world.spawn();
        tally.crashes++;
      },
    ],
    [
      1,
      () =>
        ledger.change({
          approve: revision(
            random.pick([{}, { dimensions: [] }, { filter: [{ column: "is_test", op: "!=", value: true }] }]),
          ),
        }),
    ],
    [1, () => ledger.change({ state: ledger.head.state === "active" && random.chance(0.5) ? "paused" : "active" })],
    [
      2,
      () => {
        // No check can see an erasure that comes after it, so this is done while nothing is under way.
        const period = somePeriod();
        if (
          !period.entry?.rows ||
          period.order ||
          ledger.openRuns().length > 0 ||
          world.processes.some(({ isBusy }) => isBusy)
        )
          return;
        druid.erase(datasource, period);
        judge.erased(period);
      },
    ],
  ].flatMap(([weight, event]) => Array(weight).fill(event));

  function checkTasks() {
    const writes = druid.active().flatMap(({ id, spec: { dataSchema } }) => {
      assert(ledger.runs.has(id), `task ${id} was submitted before it was recorded`);
      return dataSchema.dataSource === datasource ? dataSchema.granularitySpec.intervals.map(spanOf) : [];
    });
    assert(
      writes.every((a, i) => writes.slice(0, i).every((b) => a.end <= b.start || b.end <= a.start)),
      "two tasks write one period at once",
    );
  }

  async function finish(process) {
    while (process.isBusy) await world.step(process);
  }
  async function comeToRest() {
    const [process] = world.processes;
    for (const { steps } of source.partitions) while (steps.length > 0) steps.shift()();
    for (const each of world.processes) await finish(each);
    for (let round = 0, quiet = 0; quiet < 2; round++) {
      assert(round < 300, "it never came to rest");
      const version = ledger.head.version;
      world.start(process, poll(process, true));
      await finish(process);
      checkTasks();
      for (const task of druid.active()) while (task.state === "running") druid.stepTask(task);
      druid.poll();
      druid.coordinate();
      const isBackingOff = (process.planned?.until ?? 0) < Infinity;
      quiet = version === ledger.head.version && ledger.openRuns().length === 0 && !isBackingOff ? quiet + 1 : 0;
      now += 60_000;
    }
  }

  for (let n = 0; n < pollers; n++) world.spawn();
  const pace = random.pick([0.1, 0.25, 0.5]);
  for (let tick = random.int(150, 500); tick > 0; tick--) {
    now += random.int(0, 400);
    if (random.chance(pace)) await random.pick(events)();
    for (const { steps } of source.partitions) if (random.chance(0.3)) steps.shift()?.();
    for (const task of druid.active())
      for (let n = random.int(0, isDaily ? 16 : 3); n > 0 && task.state === "running"; n--) druid.stepTask(task);
    if (random.chance(0.4)) druid.poll();
    if (random.chance(0.5)) druid.coordinate(() => random.chance(0.8));
    for (const process of [...world.processes]) {
      // Now and then one freezes for long enough to fall behind the other.
      process.frozenFor =
        process.frozenFor > 0 ? process.frozenFor - 1 : pollers > 1 && random.chance(0.02) ? random.int(5, 60) : 0;
      if (process.frozenFor > 0) continue;
      if (!process.isBusy)
        world.start(process, random.chance(0.06) ? random.pick(asks)(process) : poll(process, false));
      for (let n = random.int(1, 24); n > 0 && process.isBusy; n--) await world.step(process);
    }
    checkTasks();
  }

  // The faults stop, and the input stays as they left it.
  lostCalls = 0;
  store.isDown = false;
  ledger.change({ state: "active" });
  await comeToRest();
  judge.check(false);

  const [tasks, states] = [druid.tasks.size, [...ledger.periods.values()]];
  ledger.change({});
  await comeToRest();
  assert.equal(druid.tasks.size, tasks, "a further plan was not empty");
  assert.deepEqual([...ledger.periods.values()], states, "a further plan changed a period");

  // The producer puts right whatever is missing or bad, and someone backfills what is held or outdated.
  for (const partition of source.partitions)
    if (partition.current?.kind !== "good" || partition.isDeleted) source.write(partition, "good");
  await comeToRest();
  judge.check(false);
  for (let round = 0; round < 2; round++) {
    world.start(
      world.processes[0],
      order(world.processes[0], { kind: "backfill", range, all: false, withoutMissing: false }, true),
    );
    await comeToRest();
  }
  judge.check(true);

  if (pollers === 1) assert.equal(druid.counters.repeatedSubmits, 0, "a task was submitted twice");
  const readRatio = druid.counters.bytesRead / source.counters.bytesWritten;
  assert(readRatio <= readBound, `tasks read ${readRatio.toFixed(1)} times what was written`);
  const runs = [...ledger.runs.values()];
  const count = (test) => runs.filter(test).length;
  return {
    ...tally,
    readRatio,
    tasks: druid.tasks.size,
    rollbacks: count(({ state }) => state === "rolled-back"),
    undos: count(({ kind, state }) => kind === "undo" && state === "succeeded"),
    reindexes: count(({ kind, state }) => kind === "reindex" && state === "succeeded"),
    stranded: count(({ kind, failure }) => kind !== "undo" && failure?.error.includes("could not be taken back")),
  };
}
