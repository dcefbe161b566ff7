import { chunk, isEqual } from "es-toolkit";
import { isReadable, type Listing, type Partition } from "../../model/partition";
import type { Run } from "../../model/run";
import { startsOf } from "../../model/span";
import { observe } from "../../plan/observe";
import type { Pass } from "./pass";

/** The partitions as the source has them now. Writes nothing. */
export async function observed(pass: Pass, known: Partition[]): Promise<Partition[]> {
  const listings = await pass.source.list(known);
  return known.map((partition, index) =>
    observe(partition, listings[index] as Listing, pass.ledger.revision.settings, pass.now()),
  );
}

/** Lists the partitions, records what has changed, and returns them as they are now. */
export async function look(pass: Pass, starts: number[]): Promise<Partition[]> {
  const all: Partition[] = [];
  for (const some of chunk(starts, 1000)) {
    const known = await pass.ledger.partitionsAt(some);
    const seen = await observed(pass, known);
    const partitions = seen.filter((partition, index) => !isEqual(partition, known[index]));
    if (partitions.length > 0) await pass.ledger.write({ partitions });
    all.push(...seen);
  }
  return all;
}

/** Looks again at what a run read. */
export async function recheck(pass: Pass, { reads }: Run) {
  const fingerprints = new Map(reads.map(({ start, fingerprint }) => [start, fingerprint]));
  const partitions = await look(pass, startsOf(reads));
  const isSame = (partition: Partition) =>
    isReadable(partition) && partition.fingerprint === fingerprints.get(partition.start);
  const unreachable = partitions.find((partition) => partition.unreachable);
  return {
    same: partitions.filter(isSame),
    changed: partitions.filter((partition) => !isSame(partition)),
    stalled:
      unreachable &&
      `Waiting to check that the input has not changed. ${unreachable.folder} cannot be reached: ${unreachable.unreachable}`,
  };
}
