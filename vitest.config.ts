import { defineConfig } from "vitest/config";

const slow = { testTimeout: 300_000, hookTimeout: 300_000 };
const druid = "test/support/druid-setup.ts";
const onDruid = { ...slow, fileParallelism: false };

export default defineConfig({
  test: {
    projects: [
      { test: { ...slow, name: "quick", include: ["test/{unit,simulation}/*.test.ts"], sequence: { groupOrder: 1 } } },
      {
        test: {
          ...onDruid,
          name: "druid",
          globalSetup: ["test/support/chromium-setup.ts", druid],
          include: ["test/{service,contract,e2e}/*.test.ts"],
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...slow,
          name: "sandbox",
          include: ["test/sandbox/*.test.ts"],
          fileParallelism: false,
          sequence: { groupOrder: 3 },
        },
      },
      {
        test: {
          ...onDruid,
          name: "postgres",
          include: ["test/service/*.test.ts", "test/contract/ledger.test.ts"],
          globalSetup: ["test/support/postgres-setup.ts", druid],
          sequence: { groupOrder: 4 },
        },
      },
    ],
  },
});
