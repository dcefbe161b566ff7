import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { onPath, requireProgram } from "./programs";

const find = () =>
  onPath(["chromium", "chromium-browser", "google-chrome"]) ?? [chromium.executablePath()].find(existsSync);

export function requireChromium() {
  // Playwright's own build needs no root.
  if (!find() && process.getuid?.() !== 0)
    spawnSync("npx", ["playwright-core", "install", "chromium"], { stdio: "inherit" });
  return requireProgram("Chromium", find, "chromium", "npx playwright-core install chromium");
}

export const launchChromium = () =>
  chromium.launch({ executablePath: requireChromium(), args: ["--disable-gpu", "--disable-quic"] });
