import type { Outputs } from "../api/router";
import { label } from "../model/calendar";
import type { RejectedRow } from "../model/partition";
import { count } from "../model/words";
import { sections, table } from "./output";

export type Status = Outputs["ingestions"]["status"];

const number = (n: number) => n.toLocaleString("en-US");

export const describeCounts = ({ counts }: Status): string =>
  Object.entries(counts)
    .map(([state, periods]) => `${number(periods)} ${state}`)
    .sort()
    .join(", ") || "no periods yet";

export function describeStatus(status: Status): string {
  const { name, state, revision, request, problem, orders } = status;
  const headline = [
    `${name} is ${state} at revision ${revision}: ${describeCounts(status)}.`,
    request?.state === "pending" && `Revision ${request.revision} awaits review.`,
    request?.state === "rejected" &&
      `Revision ${request.revision} was rejected by ${request.reviewedBy}: ${request.reason}`,
    problem,
    ...orders.map(({ summary }) => summary),
  ];
  return sections(
    headline.filter(Boolean).join("\n"),
    status.periods.length > 0 && describePeriods(status),
    status.readRows > 0 && describeRows(status),
    describeSamples(status.rejectedSamples.slice(0, 10)),
  );
}

function describeRows({ readRows, loadedRows, filteredRows, rejectedRows, unplacedRows, pendingRows }: Status): string {
  const pending = pendingRows > 0 ? ` + ${number(pendingRows)} yet to load` : "";
  return `${count(readRows, "row")} read = ${number(loadedRows)} loaded + ${number(filteredRows)} filtered + ${number(rejectedRows)} rejected + ${number(unplacedRows)} unplaced${pending}`;
}

export const describeSamples = (samples: RejectedRow[]): string | false =>
  samples.length > 0 &&
  table(
    ["REJECTED ROW", "TIMES", "WHY", "FILE"],
    samples.map(({ text, times, why, file }) => [text.slice(0, 100), times, why, file]),
  );

/** Neighbours that are alike share a line. Each failed or held period keeps its own, with its own reason. */
function describePeriods({ periods, zone, periodSize }: Status): string {
  const lines: Status["periods"][] = [];
  const gist = ({ state, run, reason = "" }: Status["periods"][number]) =>
    [state, run, state === "waiting" ? reason.replace(/\d+/g, "") : reason].join();
  for (const period of periods) {
    const line = lines.at(-1);
    if (line?.[0] && gist(line[0]) === gist(period)) line.push(period);
    else lines.push([period]);
  }
  const rows = lines.flatMap((line) =>
    line
      .slice(0, 1)
      .map(({ start, state, rows, run, reason }) => [
        label(Date.parse(start), zone, periodSize),
        line.length,
        state,
        rows === undefined ? undefined : line.reduce((sum, period) => sum + (period.rows ?? 0), 0),
        reason ?? run,
      ]),
  );
  return table(["FROM", `${periodSize.toUpperCase()}S`, "STATE", "ROWS", "REASON OR RUN"], rows);
}
