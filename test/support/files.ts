import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unique } from "./database";

/** `n` rows within the hour that `time` names, each with an amount of 1 unless told otherwise. */
export const rowsAt = (time, n, extra = {}) =>
  Array.from({ length: n }, (_, index) => ({
    ts: `${time.length === 10 ? `${time}T12` : time}:${String(index % 60).padStart(2, "0")}:00Z`,
    country: ["US", "DE"][index % 2],
    amount: 1,
    ...extra,
  }));

export const jsonLines = (rows) =>
  rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");

/** Replaces a partition as a producer does: written aside, then moved in. `content` is rows, or files by name. */
export async function writePartition(folder, content, { marker = true } = {}) {
  const aside = join(dirname(folder), unique("_aside"));
  const files = { ...(Array.isArray(content) ? { "part-0.json": content } : content), ...(marker && { _SUCCESS: "" }) };
  await mkdir(aside, { recursive: true });
  for (const [name, body] of Object.entries(files)) {
    await mkdir(dirname(join(aside, name)), { recursive: true });
    await writeFile(join(aside, name), Array.isArray(body) ? jsonLines(body) : body);
  }
  await rename(folder, `${aside}_old`).catch(() => {});
  await rename(aside, folder);
  await rm(`${aside}_old`, { recursive: true, force: true });
}
