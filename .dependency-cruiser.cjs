const only = (name, from, allowed, more = {}) => ({
  name,
  severity: "error",
  from: { path: `^${from}/` },
  to: { path: "^(src|app|sandbox|test|scripts)/", pathNot: `^(${[from, ...allowed].join("|")})[/.]`, ...more },
});

module.exports = {
  forbidden: [
    only("model-imports-nothing", "src/model", []),
    only("spec-imports-model", "src/spec", ["src/model"]),
    only("plan-imports-spec", "src/plan", ["src/model", "src/spec"]),
    only("druid-imports-model", "src/druid", ["src/model"]),
    only("sources-import-model", "src/sources", ["src/model"]),
    only("service-imports-down", "src/service", ["src/(model|spec|plan|druid|sources|generated|package-root)"]),
    only("api-imports-service", "src/api", ["src/(model|service|package-root)"]),
    only("cli-is-a-client", "src/cli", ["src/model", "src/api/serve", "sandbox/sandbox"], {
      dependencyTypesNot: ["type-only"],
    }),
    only("pages-import-only-types", "app", [], { dependencyTypesNot: ["type-only"] }),
    {
      name: "pure-layers-do-no-io",
      severity: "error",
      from: { path: "^src/(model|spec|plan)/" },
      to: { pathNot: "^(src/|crypto$|node_modules/(zod|luxon|@types/luxon|es-toolkit|fastest-levenshtein)/)" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: { pathNot: "^src/generated/" },
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules|src/generated" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "types", "default"] },
  },
};
