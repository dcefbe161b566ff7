import { createInterface } from "node:readline/promises";
import { HengeError } from "../model/errors";

export interface Output {
  json?: boolean;
}

/** Names and rows come from other people and their files, and must not drive the terminal. */
const inert = (text: string) => text.replace(/[^\P{Cc}\n]/gu, " ");

/** Prints a result: as JSON for programs, or in words for people. */
export function print({ json }: Output, value: unknown, forPeople: () => string): void {
  process.stdout.write(`${json ? JSON.stringify(value) : inert(forPeople())}\n`);
}

/** Progress, questions and errors go to standard error, so that standard output holds the result alone. */
export function note(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

type Cell = string | number | null | undefined;

/** Numbers are aligned right, and the last column is never padded. */
export function table(header: string[], rows: Cell[][]): string {
  const text = (cell: Cell) =>
    typeof cell === "number" ? cell.toLocaleString("en-US") : (cell ?? "").replaceAll("\n", " ");
  const all = [header, ...rows];
  const widths = header.map((_, column) => all.reduce((most, row) => Math.max(most, text(row[column]).length), 0));
  const isNumeric = header.map((_, column) => rows.some((row) => typeof row[column] === "number"));
  const pad = (cell: Cell, column: number) =>
    text(cell)[isNumeric[column] ? "padStart" : "padEnd"](widths[column] ?? 0);
  return all.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export const sections = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join("\n\n");

/** Goes on only with `--yes`, or with a yes typed at a terminal. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new HengeError("invalid", `${question} Nothing was done. Add --yes to confirm.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new HengeError("invalid", "Nothing was done.");
}
