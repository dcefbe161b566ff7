import { playHistory } from "./history";

// npm run simulate -- [COUNT [FIRST_SEED]]
const [count = 10_000, first = 1] = process.argv.slice(2).map(Number);
const totals = { failed: 0, worstReadRatio: 0 };
for (let seed = first; seed < first + count; seed++) {
  try {
    const { readRatio, ...counts } = await playHistory(seed);
    for (const [name, value] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + value;
    totals.worstReadRatio = Math.max(totals.worstReadRatio, readRatio);
  } catch (error) {
    console.log(`Seed ${seed}: ${count === 1 ? error.stack : error.message.split("\n")[0]}`);
    totals.failed++;
  }
}
console.log(totals);
console.log(`${count - totals.failed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
