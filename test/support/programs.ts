import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const onPath = (names, dirs = process.env.PATH.split(delimiter)) =>
  names.flatMap((name) => dirs.map((dir) => join(dir, name))).find(existsSync);

/** Finds a program, or installs Debian's package of it when run as root, or says what to run. */
export function requireProgram(what, find, debianPackage, otherwise) {
  if (!find() && process.getuid?.() === 0 && onPath(["apt-get"])) {
    console.log(`Installing ${what}.`);
    const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
    spawnSync("apt-get", ["update", "-qq"], options);
    spawnSync("apt-get", ["install", "-y", "-qq", debianPackage], options);
  }
  const found = find();
  if (found) return found;
  throw new Error(
    `The tests need ${what}. Run: ${onPath(["apt-get"]) ? `sudo apt-get install ${debianPackage}` : otherwise}`,
  );
}
