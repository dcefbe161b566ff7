import { get } from "es-toolkit/compat";
import { z } from "zod";
import { clusterManifest } from "./cluster";
import { connectionManifest } from "./connection";
import { datasetManifest } from "./dataset";
import { InvalidManifests, type Problem } from "./errors";
import { ingestionManifest } from "./ingestion";
import { kinds } from "./kind";
import { suggest } from "./words";

const manifest = z.discriminatedUnion("kind", [
  clusterManifest,
  connectionManifest,
  datasetManifest,
  ingestionManifest,
]);
export type Manifest = z.infer<typeof manifest>;

/** Checks every manifest, and reports all that is wrong at once, in words for whoever typed it. */
export function parseManifests(typed: unknown[]): Manifest[] {
  const result = z.array(manifest).safeParse(typed, { error: inPlainWords });
  if (!result.success) throw new InvalidManifests(result.error.issues.flatMap((issue) => problemsOf(issue, [], typed)));
  const seen = new Set<string>();
  for (const [index, { kind, name }] of result.data.entries()) {
    if (seen.has(`${kind} ${name}`)) {
      throw new InvalidManifests([{ path: [index, "name"], message: `${kind} ${name} is defined twice. Keep one.` }]);
    }
    seen.add(`${kind} ${name}`);
  }
  return result.data;
}

const typeWords: Record<string, string> = {
  string: "text. Put it in quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, such as [a, b]",
  object: "keys and values, such as { key: value }",
  record: "keys and values, such as { key: value }",
};

const inPlainWords: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === null) return "This has no value. Give one, or remove the key.";
      return `This should be ${typeWords[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `"${issue.input}" is not allowed here. ${suggest(String(issue.input), issue.values.map(String))}`;
    case "invalid_union": {
      if (!issue.discriminator) return undefined;
      const kind: unknown = get(issue.input, "kind");
      return `"${kind}" is not a kind. ${suggest(String(kind), kinds)}`;
    }
    case "unrecognized_keys": {
      // One line for each key. Only here is the schema at hand, to say which keys are valid.
      const valid = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return JSON.stringify(issue.keys.slice(0, 20).map((key) => `Unknown key "${key}". ${suggest(key, valid)}`));
    }
    default:
      return undefined;
  }
};

function problemsOf(issue: z.core.$ZodIssue, above: Problem["path"], typed: unknown[]): Problem[] {
  const path = [...above, ...(issue.path as Problem["path"])];
  if (issue.code === "unrecognized_keys") {
    const messages = z.array(z.string()).parse(JSON.parse(issue.message));
    return messages.map((message, index) => ({ path: [...path, issue.keys[index] as string], message }));
  }
  if (issue.code !== "custom" && get(typed, path) === undefined) {
    return [{ path, message: `"${path.at(-1)}" is missing.` }];
  }
  if (issue.code === "invalid_key") return issue.issues.map(({ message }) => ({ path, message }));
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    // The form that was meant is the one that comes closest: of the right type, with the fewest faults.
    const remoteness = (issues: z.core.$ZodIssue[]) =>
      issues.reduce((sum, each) => {
        if (each.code === "unrecognized_keys") return sum + each.keys.length;
        return sum + (each.code === "invalid_type" && each.path.length === 0 ? 100 : 1);
      }, 0);
    const [closest = []] = issue.errors.toSorted((a, b) => remoteness(a) - remoteness(b));
    return closest.flatMap((inner) => problemsOf(inner, path, typed));
  }
  return [{ path, message: issue.message }];
}
