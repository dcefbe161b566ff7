import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of Henge's package.json, whether this code runs from source, from the bundle or once installed. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve("henge/package.json"));
