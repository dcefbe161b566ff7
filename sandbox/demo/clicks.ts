import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { randomInt, sample } from "es-toolkit";
import { render } from "../../src/model/path-template";

const path = "ad-clicks/{yyyy}/{MM}/{dd}/{HH}";
export const hourMs = 3_600_000;

export const clicksDataset = {
  kind: "Dataset",
  name: "ad-clicks",
  description:
    "Made-up clicks, written hour by hour while the demo runs. Like real logs, each hour holds a few late rows of the hour before.",
  locations: [{ connection: "local", path }],
  format: { type: "json" },
  time: { column: "ts", format: "iso" },
};

function click(hour: number) {
  const isLate = Math.random() < 0.01;
  return {
    ts: new Date(isLate ? hour - randomInt(1, 120_000) : hour + randomInt(hourMs)).toISOString(),
    country: sample(["US", "US", "US", "IN", "IN", "BR", "DE", "JP", "GB"]),
    device: sample(["phone", "phone", "desktop", "tablet"]),
    campaign: sample(["spring-sale", "brand", "retargeting"]),
    user_id: `u${randomInt(5000)}`,
    amount: randomInt(1, 400) / 100,
  };
}

/** Writes the first hour from `since` on that is over and not there yet. Returns whether there was one. */
export async function writeNextHour(root: string, since: number): Promise<boolean> {
  for (let hour = since; hour + hourMs <= Date.now(); hour += hourMs) {
    const folder = join(root, render(path, hour, "UTC"));
    if (existsSync(join(folder, "_SUCCESS"))) continue;
    await mkdir(folder, { recursive: true });
    const lines = Array.from({ length: randomInt(1500, 2500) }, () => `${JSON.stringify(click(hour))}\n`);
    await writeFile(join(folder, "_part-0.json"), lines.join(""));
    await rename(join(folder, "_part-0.json"), join(folder, "part-0.json"));
    await writeFile(join(folder, "_SUCCESS"), "");
    return true;
  }
  return false;
}
