import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from "yaml";
import { HengeError, messageOf, type Problem, systemCodeOf } from "../model/errors";

const mostBytes = 2 ** 20;

export interface ManifestFile {
  manifests: unknown[];
  /** A problem as `file:line: key: message`. */
  locate(problem: Problem): string;
}

/** Reads YAML or JSON: documents, lists of them, or both. `-` is standard input. */
export async function readManifestFile(file: string): Promise<ManifestFile> {
  const shown = file === "-" ? "stdin" : file;
  const source = await text(file === "-" ? process.stdin : createReadStream(file, { end: mostBytes })).catch(
    (error: unknown) => {
      const why =
        { ENOENT: "it does not exist", EISDIR: "it is a folder" }[systemCodeOf(error) ?? ""] ?? messageOf(error);
      throw new HengeError("invalid", `Cannot read ${shown}: ${why}.`);
    },
  );
  if (Buffer.byteLength(source) > mostBytes) throw new HengeError("invalid", `${shown} is over 1 MiB. Split it.`);
  if (/[\0\uFFFD]/.test(source)) throw new HengeError("invalid", `${shown} is not UTF-8 text. Save it as UTF-8.`);

  const lineCounter = new LineCounter();
  const at = (offset: number) => `${shown}:${lineCounter.linePos(offset).line}`;
  const documents = parseAllDocuments(source, { lineCounter, prettyErrors: false, merge: true });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) {
    // With escapes, since the cause is often a character that cannot be seen.
    const line = source.split("\n")[lineCounter.linePos(error.pos[0]).line - 1] ?? "";
    const visible = JSON.stringify(line.slice(0, 80)).replaceAll("\u00a0", "<no-break space>");
    throw new HengeError("invalid", `${at(error.pos[0])}: ${error.message}. The line reads ${visible}`);
  }

  const found = documents.flatMap((document) => {
    const value: unknown = document.toJS();
    if (Array.isArray(value)) return value.map((manifest: unknown, index) => ({ manifest, document, prefix: [index] }));
    return value === null ? [] : [{ manifest: value, document, prefix: [] }];
  });
  if (found.length === 0) throw new HengeError("invalid", `${shown} holds no manifest.`);

  return {
    manifests: found.map(({ manifest }) => manifest),
    locate({ path: [index, ...path], message }) {
      const owner = found[Number(index)];
      const key = path
        .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
        .join("")
        .replace(/^\./, "");
      return [owner ? at(offsetOf(owner.document, [...owner.prefix, ...path])) : shown, key, message]
        .filter(Boolean)
        .join(": ");
    },
  };
}

/** Where the key at the end of `path` is, or as near to it as the document goes. */
function offsetOf(document: Document, path: Problem["path"]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const marker = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
