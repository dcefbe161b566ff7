import { spawnSync } from "node:child_process";
import { HengeError } from "../src/model/errors";

const supported = [11, 17, 21];

/** Stops with a plain message unless the `java` on PATH is one that Druid 33 runs on. */
export function requireJava(): void {
  const { status, stderr } = spawnSync("java", ["-version"], { encoding: "utf8" });
  const install = "Install JDK 17 (`apt install openjdk-17-jdk-headless` or `brew install openjdk@17`)";
  if (status !== 0) {
    throw new HengeError(
      "unavailable",
      `The sandbox needs Java, and \`java\` is not on PATH. ${install} and try again.`,
    );
  }
  const major = Number(/version "(?:1\.)?(\d+)/.exec(stderr)?.[1]);
  if (!supported.includes(major)) {
    throw new HengeError(
      "unavailable",
      `Druid 33 runs on Java ${supported.join(", ")}, and the one on PATH is ${major}. ${install} and put it first on PATH.`,
    );
  }
}
