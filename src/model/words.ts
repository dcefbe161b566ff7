import { distance } from "fastest-levenshtein";

export const count = (n: number, one: string, many = `${one}s`): string =>
  `${n.toLocaleString("en-US")} ${n === 1 ? one : many}`;

export const listOf = (names: readonly string[], most = 12): string =>
  names.length > most ? `${names.slice(0, most).join(", ")} and ${names.length - most} more` : names.join(", ");

/** The end of an error message: the nearest valid word if one is near, or else all of them. */
export function suggest(typed: string, valid: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, 200);
  const [nearest] = valid
    .map((name) => {
      const lower = name.toLowerCase();
      const isPart = word.length >= 3 && (lower.includes(word) || (lower.length >= 3 && word.includes(lower)));
      return { name, edits: Math.min(distance(word, lower), isPart ? 2 : Infinity) };
    })
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return "There are none yet.";
  const isNear = nearest.edits <= Math.max(2, word.length / 3) && nearest.edits < word.length;
  return isNear ? `Did you mean "${nearest.name}"?` : `Choose from: ${listOf(valid, 20)}.`;
}
