import { sumBy } from "es-toolkit";
import { reindexSettings } from "../model/derive";
import type { InputFile } from "../model/partition";
import { type InputSource, newRun, type Run, segmentsOf, type Task } from "../model/run";
import type { Segment } from "../model/segment";
import type { Revision, Settings } from "../model/settings";
import { hullOf, type Span } from "../model/span";
import { censusTask } from "../spec/census";
import { emptyingTask, loadTask } from "../spec/load";
import type { Proposal } from "./propose";

export interface Recording {
  id: string;
  revision: Revision;
  /** For a reindex, the settings that its periods were loaded under. */
  stored: Settings;
  inputSource(files: InputFile[], span: Span): InputSource;
  /** The segments that each period has now. */
  visible: Map<number, Segment[]>;
  now: number;
}

/** All that is needed to submit a run, verify it and take it back, fixed before Druid hears of it. */
export function recordOf(proposal: Proposal, recording: Recording): Run {
  const { kind, targets, partitions } = proposal;
  const { id, revision, visible, now } = recording;
  return newRun(
    {
      id,
      kind: kind === "emptying" ? "load" : kind,
      revision: revision.number,
      task: taskFor(proposal, recording),
      reads: partitions.map(({ start, end, fingerprint }) => ({
        start,
        end,
        partition: start,
        fingerprint: fingerprint ?? "",
      })),
      periods: targets.map(({ period: { start, end, entry, hold, order }, inputs, rows }) => ({
        start,
        end,
        inputs,
        expected: rows,
        order: order?.id ?? null,
        before: { entry, hold, segments: visible.get(start) ?? [] },
      })),
    },
    now,
  );
}

function taskFor(
  { kind, targets, partitions, files }: Proposal,
  { id, revision: { settings }, stored, inputSource }: Recording,
): Task {
  const periods = targets.map(({ period }) => period);
  switch (kind) {
    case "census":
      return censusTask(id, settings, inputSource(files, hullOf(partitions)));
    case "emptying":
      return emptyingTask(id, settings, periods);
    case "load":
      return loadTask(id, settings, {
        inputSource: inputSource(files, hullOf(periods)),
        periods,
        clean: partitions.every(({ census }) => census?.clean),
        unparseable: sumBy(partitions, ({ census }) => census?.unparseable ?? 0),
      });
    case "reindex": {
      const derived = reindexSettings(stored, settings);
      if ("refused" in derived) throw new Error(`A reindex was ordered although ${derived.refused}`);
      return loadTask(id, derived, {
        inputSource: segmentsOf(settings.datasource, hullOf(periods)),
        periods,
        clean: true,
        unparseable: 0,
      });
    }
  }
}
