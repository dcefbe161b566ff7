import { defineConfig } from "prisma/config";

// `generate` would download a native schema engine that it never runs. Migrations use the WebAssembly one.
process.env.PRISMA_SCHEMA_ENGINE_BINARY ??= "prisma/no-engine";

export default defineConfig({ schema: "prisma/schema.prisma" });
