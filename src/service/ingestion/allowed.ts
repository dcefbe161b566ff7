import { mapValues } from "es-toolkit";
import { HengeError } from "../../model/errors";
import type { IngestionState } from "../../model/ingestion";

const allowedFrom = {
  sync: ["active", "paused"],
  backfill: ["active"],
  reindex: ["active"],
  undo: ["active", "paused"],
  pause: ["active"],
  resume: ["paused", "retired"],
  retire: ["active", "paused"],
} satisfies Record<string, IngestionState[]>;
export type Verb = keyof typeof allowedFrom;

const because: Record<IngestionState, string> = {
  pending: "It is not approved yet. An admin must approve its request first.",
  rejected: "Its request was rejected. Edit it and request it again.",
  withdrawn: "Its request was withdrawn. Request it again.",
  active: "It is already active.",
  paused: "It is paused. Resume it first.",
  retired: "It is retired. Resume it first.",
};

/** Why each thing cannot be done in a state, or null if it can. The operations and the buttons share it. */
export const whyNotIn = (state: IngestionState): Record<Verb, string | null> =>
  mapValues(allowedFrom, (states: IngestionState[]) => (states.includes(state) ? null : because[state]));

export function requireAllowed(verb: Verb, { name, state }: { name: string; state: IngestionState }): void {
  const refusal = whyNotIn(state)[verb];
  if (refusal) throw new HengeError("conflict", `Cannot ${verb} ${name}. ${refusal}`);
}
