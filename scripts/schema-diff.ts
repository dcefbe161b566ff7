import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { packageRoot } from "../src/package-root";

export const migrationsDir = join(packageRoot, "prisma", "migrations");

/** The SQL that takes the database which the migrations build to the one that the schema describes; null if none. */
export async function schemaDiff(): Promise<string | null> {
  const lite = await PGlite.create();
  for (const file of (await readdir(migrationsDir)).sort())
    await lite.exec(await readFile(join(migrationsDir, file), "utf8"));

  const engineDir = dirname(createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm"));
  const wasm = await readFile(join(engineDir, "schema_engine_bg.wasm"));
  const imports = { "./schema_engine_bg.js": bindings as unknown as WebAssembly.ModuleImports };
  const { instance } = await WebAssembly.instantiate(wasm, imports);
  (bindings as unknown as { __wbg_set_wasm(exports: unknown): void }).__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();

  const path = join(packageRoot, "prisma", "schema.prisma");
  const content = await readFile(path, "utf8");
  const files = [{ path, content }];
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(lite));
  const engine = await bindings.SchemaEngine.new({ datamodels: [[path, content]] }, () => {}, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await lite.close();
  return exitCode === 0 ? null : (stdout ?? "");
}
