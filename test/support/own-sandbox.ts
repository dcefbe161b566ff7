import { realpath } from "node:fs/promises";
import { sandboxDown } from "../../sandbox/sandbox";
import { tempDir } from "./database";
import { stopWithThisProcess } from "./druid-setup";

/** A folder for a sandbox that one test starts itself. Whatever runs in it ends with the test. */
export async function sandboxDir({ onTestFinished }) {
  const { dir, remove } = await tempDir();
  stopWithThisProcess(dir);
  onTestFinished(() => sandboxDown(dir).then(remove));
  return realpath(dir);
}
