import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { migrationsDir, schemaDiff } from "./schema-diff";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the migration: npm run migration -- NAME");

const sql = await schemaDiff();
if (sql === null) console.log("The migrations already match the schema.");
else {
  const number = String((await readdir(migrationsDir)).length + 1).padStart(4, "0");
  const file = join(migrationsDir, `${number}_${name}.sql`);
  await writeFile(file, sql);
  console.log(`Wrote ${file}`);
}
