import { groupBy, sumBy } from "es-toolkit";
import { execute, parse, spanOf } from "./model-task";

const overlaps = (a, b) => a.start < b.end && b.start < a.end;
const covers = ({ start, end }, time) => start <= time && time < end;
const hourMs = 3_600_000;

/** The newest of these segments at a moment. Written apart from Henge's own `visibleIn`, to check it. */
const newestAt = (segments, time) =>
  segments.filter((each) => covers(each, time)).reduce((a, b) => (a && a.version > b.version ? a : b), undefined);

const momentsOf = ({ start, end }) =>
  end - start > 40 * 24 * hourMs
    ? []
    : Array.from({ length: Math.ceil((end - start) / hourMs) }, (_, n) => start + n * hourMs);

const rowsIn = (segments, span) =>
  momentsOf(span).flatMap(
    (hour) =>
      newestAt(segments, hour)?.rows.filter(({ ts }) => covers({ start: hour, end: hour + hourMs }, Date.parse(ts))) ??
      [],
  );

/**
 * Druid in memory, moved on one step at a time. Tasks read files one by one, publish, and only then end. The
 * Coordinator works from a snapshot that may be stale. It passes test/contract/druid.test.ts, as real Druid does.
 */
export function modelDruid(store, capacity = 4) {
  const tasks = new Map();
  const bySource = new Map();
  let snapshot = new Set();
  let versions = 0;
  const counters = { bytesRead: 0, repeatedSubmits: 0 };
  const all = () => [...bySource.values()].flat();
  const of = (datasource) => bySource.get(datasource) ?? [];
  const used = (datasource) => of(datasource).filter((segment) => segment.used);
  const served = (datasource) => of(datasource).filter((segment) => segment.served);
  const nextVersion = () => `v${String(++versions).padStart(6, "0")}`;
  const active = () => [...tasks.values()].filter(({ state }) => state === "running");
  const isHidden = (segment, among) =>
    momentsOf(segment).every((time) => newestAt([segment, ...among], time) !== segment);

  function publish(datasource, version, { start, end, rows }, more = {}) {
    const segment = {
      datasource,
      id: `${datasource}_${start}_${version}`,
      start,
      end,
      version,
      rows,
      used: true,
      served: false,
      tombstone: false,
      compacted: false,
    };
    bySource.set(datasource, [...of(datasource), { ...segment, ...more }]);
  }

  function stepTask(task) {
    const { dataSchema, ioConfig } = task.spec;
    const { files = [], interval, dataSource } = ioConfig.inputSource;
    if (!task.version) task.version = nextVersion();
    else if (task.filesRead < files.length) {
      // A file that is missing is silently skipped.
      const path = files[task.filesRead++];
      const text = task.isBlind ? "" : (store.read(path) ?? "");
      task.isBlind = false;
      counters.bytesRead += text.length;
      task.lines.push(...parse(text, path));
    } else if (!task.report) {
      if (interval) task.lines = rowsIn(used(dataSource), spanOf(interval)).map((row) => ({ row }));
      const { error, outputs, report } = execute(task.spec, task.lines);
      if (error) return Object.assign(task, { state: "failed", error });
      for (const output of outputs) {
        if (output.rows.length > 0) publish(dataSchema.dataSource, task.version, output);
        else if (ioConfig.dropExisting)
          publish(dataSchema.dataSource, task.version, output, { tombstone: true, byTask: true });
      }
      task.report = report;
    } else task.state = "succeeded";
  }

  const api = {
    async slots() {
      const running = active().flatMap(({ id, version }) => (version ? id : []));
      return { total: capacity, used: running.length, running };
    },
    rules: async () => [{ type: "loadForever" }],
    isKnownToSql: async (datasource) => served(datasource).some(({ tombstone }) => !tombstone),

    async submit({ id, spec }) {
      if (!spec.dataSchema.dataSource) return { refused: "dataSource cannot be null or empty" };
      if (tasks.has(id)) counters.repeatedSubmits++;
      else tasks.set(id, { id, spec, state: "running", filesRead: 0, lines: [] });
      return { refused: null };
    },
    async taskStatus(id) {
      const { state = "unknown", error } = tasks.get(id) ?? {};
      return error ? { state, error } : { state };
    },
    taskReport: async (id) => (tasks.get(id)?.state === "succeeded" ? tasks.get(id).report : null),

    usedSegments: async (datasource, spans) =>
      used(datasource)
        .filter((segment) => spans.some((span) => overlaps(span, segment)))
        .map(({ id, start, end, version, tombstone, compacted, rows }) => ({
          id,
          start,
          end,
          version,
          tombstone,
          compacted,
          partition: 0,
          size: rows.length,
        })),
    unusedSegmentIds: async (datasource, span) =>
      of(datasource)
        .filter(({ used, start, end }) => !used && span.start <= start && end <= span.end)
        .map(({ id }) => id),
    servedSegments: async (datasource, spans) =>
      spans.flatMap(momentsOf).flatMap((start) => {
        const segment = newestAt(served(datasource), start);
        return segment && !segment.tombstone
          ? { start, end: start + hourMs, version: segment.version, partition: 0 }
          : [];
      }),
    async mark(datasource, ids, as) {
      const segments = of(datasource).filter(({ id }) => ids.includes(id));
      const others = used(datasource);
      for (const segment of segments) segment.used = as === "Used" && (segment.used || !isHidden(segment, others));
    },

    rowsByPeriod: async (datasource, periods) =>
      new Map(periods.map((period) => [period.start, rowsIn(served(datasource), period).length])),
    async censusRows(scratch, span) {
      const rows = newestAt(served(scratch), span.start)?.rows ?? [];
      return Object.values(groupBy(rows, ({ file, period, verdict }) => [file, period, verdict[0]].join())).map(
        (group) => ({
          ...group[0],
          verdict: group[0].verdict[0],
          lines: group.length,
          rows: group.length,
          present: group[0].present.map((_, index) => sumBy(group, ({ present }) => present[index])),
        }),
      );
    },
    censusSamples: async (scratch, span, files, prefix, limit) =>
      (newestAt(served(scratch), span.start)?.rows ?? [])
        .filter(({ file, verdict }) => files.includes(file) && verdict.startsWith(prefix))
        .slice(0, limit)
        .map(({ file, verdict }) => ({ file, verdict, lines: 1 })),
    async sample({ io }, numRows) {
      const text = store.read(io.inputSource.files[0]);
      if (!text) return [];
      const inputs =
        io.inputFormat.type === "regex"
          ? text
              .replace(/\n$/, "")
              .split("\n")
              .map((line) => ({ line }))
          : parse(text).map(({ row }) => row ?? null);
      return inputs.slice(0, numRows).map((input) => ({ input, parsed: null, error: null }));
    },
  };

  return {
    api,
    tasks,
    counters,
    active,
    stepTask,
    used,
    servedRows: (datasource, span) => rowsIn(served(datasource), span),
    usedRows: (datasource, span) => rowsIn(used(datasource), span),

    poll() {
      snapshot = new Set(all().filter((segment) => segment.used));
    },
    /** Loads, drops and retires those segments that `when` lets it get to. */
    coordinate(when = () => true) {
      for (const segment of all().filter((each) => (each.served || snapshot.has(each)) && when())) {
        const peers = of(segment.datasource).filter((each) => snapshot.has(each) && each.served);
        if (
          snapshot.has(segment) &&
          peers.length > 1 &&
          segment.end - segment.start >= hourMs &&
          isHidden(segment, peers)
        )
          segment.used = false;
        else segment.served = snapshot.has(segment);
      }
    },
    /** Gives way to any task that writes there, as Druid's does. */
    compact(datasource, span) {
      const isLocked = active().some(
        ({ spec: { dataSchema } }) =>
          dataSchema.dataSource === datasource &&
          dataSchema.granularitySpec.intervals.some((each) => overlaps(spanOf(each), span)),
      );
      const rows = rowsIn(used(datasource), span);
      const cuts = used(datasource).some(
        (each) => overlaps(each, span) && (each.start < span.start || each.end > span.end),
      );
      if (!isLocked && !cuts && rows.length > 0)
        publish(datasource, nextVersion(), { ...span, rows }, { compacted: true });
    },
    /** Someone erases a span by hand. */
    erase: (datasource, span) => publish(datasource, nextVersion(), { ...span, rows: [] }, { tombstone: true }),
  };
}
