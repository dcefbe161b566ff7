import { mkdir, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { delimiter, join } from "node:path";
import axios from "axios";
import { packageRoot } from "../../src/package-root";
import { loopback } from "../ports";
import type { Jvm } from "../processes";

export const druidPortNames = ["zookeeper", "derby", "coordinator", "broker", "historical", "worker", "tasks"] as const;
type Ports = Record<(typeof druidPortNames)[number], number>;
type Properties = Record<string, string | number | boolean>;

export interface DruidOptions {
  /** One JVM per task, as on most production clusters, in place of threads in one Indexer. */
  forked?: boolean;
  /** Overrides, without the `druid.` prefix. */
  properties?: Properties;
}

const javaFlags = [
  "-Duser.timezone=UTC",
  "-Dfile.encoding=UTF-8",
  "-Djava.net.preferIPv4Stack=true",
  "-XX:+UseSerialGC",
  "-XX:+ExitOnOutOfMemoryError",
  "-XX:MaxDirectMemorySize=400m",
  ...["misc", "ref"].map((name) => `--add-exports=java.base/jdk.internal.${name}=ALL-UNNAMED`),
  ...["java.nio", "sun.nio.ch", "jdk.internal.ref", "java.io", "java.lang"].map(
    (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
  ),
  "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED",
];
/** Starts sooner. Only the JVM that crunches rows gains from the optimising compiler. */
const quickStart = "-XX:TieredStopAtLevel=1";

const propertiesFor = (dir: string, ports: Ports): Properties => ({
  host: loopback,
  bindOnHost: true,
  "extensions.loadList": "[]",
  "zk.service.host": `${loopback}:${ports.zookeeper}`,
  // Lets a killed process be started again without waiting half a minute for its session to lapse.
  "zk.service.sessionTimeoutMs": 10_000,
  "metadata.storage.type": "derby",
  "metadata.storage.connector.connectURI": `jdbc:derby://${loopback}:${ports.derby}/var/metadata.db;create=true`,
  "metadata.storage.connector.host": loopback,
  "metadata.storage.connector.port": ports.derby,
  "storage.type": "local",
  "storage.storageDirectory": join(dir, "var", "segments"),
  "indexer.logs.directory": join(dir, "var", "task-logs"),
  "indexer.storage.type": "metadata",
  "processing.buffer.sizeBytes": "25MiB",
  "processing.numMergeBuffers": 2,
  "processing.numThreads": 1,
  "lookup.enableLookupSyncOnStartup": false,
  "coordinator.asOverlord.enabled": true,
  "coordinator.asOverlord.overlordService": "druid/overlord",
  "worker.capacity": 4,
  "worker.baseTaskDirs": JSON.stringify(["var/task"]),
  "indexer.runner.startPort": ports.tasks,
  "indexer.runner.javaOptsArray": JSON.stringify(["-Xmx768m", ...javaFlags]),
  // Production clusters keep Druid's one-minute periods. Nothing in Henge relies on these.
  "coordinator.startDelay": "PT1S",
  "coordinator.period": "PT1S",
  "manager.segments.pollDuration": "PT1S",
  "manager.rules.pollDuration": "PT1S",
  "indexer.queue.startDelay": "PT1S",
  "segment.handoff.pollDuration": "PT1S",
  "sql.planner.metadataRefreshPeriod": "PT1S",
});

const listening = (port: number) =>
  new Promise<boolean>((resolve) => {
    const socket = connect(port, loopback, () => resolve(true)).on("error", () => resolve(false));
    socket.end();
  });

const get = (port: number, path: string): Promise<unknown> =>
  axios.get<unknown>(`http://${loopback}:${port}${path}`, { timeout: 2000, proxy: false }).then(
    (reply) => reply.data,
    () => undefined,
  );

/** ZooKeeper and the four Druid processes. The Coordinator doubles as the Overlord. */
export async function druidJvms(dir: string, jars: string, ports: Ports, options: DruidOptions): Promise<Jvm[]> {
  await mkdir(join(dir, "var", "tmp"), { recursive: true });
  const zooConfig = join(dir, "var", "zoo.cfg");
  const zoo = ["dataDir=var/zookeeper", `clientPortAddress=${loopback}`, `clientPort=${ports.zookeeper}`];
  await writeFile(zooConfig, [...zoo, "tickTime=2000", "admin.enableServer=false", "forceSync=no"].join("\n"));

  const classpath = [join(packageRoot, "sandbox", "druid"), join(jars, "*")].join(delimiter);
  const java = [...javaFlags, `-Djava.io.tmpdir=${join(dir, "var", "tmp")}`, "-cp", classpath];
  const druid = (name: keyof Ports, role: string, flags: string[], readiness: string): Jvm => {
    // Any other process with a cache would take the Historical's segments for its own.
    const cache = role === "historical" && {
      "segmentCache.locations": JSON.stringify([{ path: "var/cache", maxSize: "5g" }]),
    };
    const own = { service: `druid/${role}`, plaintextPort: ports[name], ...cache };
    const properties = Object.entries({ ...propertiesFor(dir, ports), ...own, ...options.properties });
    const defines = properties.map(([key, value]) => `-Ddruid.${key}=${value}`);
    return {
      name,
      args: [...flags, ...defines, ...java, "org.apache.druid.cli.Main", "server", role],
      answers: async () => (await get(ports[name], readiness)) !== undefined,
    };
  };

  return [
    {
      name: "zookeeper",
      args: ["-Xmx128m", quickStart, ...java, "org.apache.zookeeper.server.quorum.QuorumPeerMain", zooConfig],
      answers: () => listening(ports.zookeeper),
    },
    druid("coordinator", "coordinator", ["-Xmx512m", quickStart], "/druid/coordinator/v1/isLeader"),
    druid("broker", "broker", ["-Xmx512m", quickStart], "/druid/broker/v1/readiness"),
    druid("historical", "historical", ["-Xmx512m", quickStart], "/druid/historical/v1/readiness"),
    {
      ...(options.forked
        ? druid("worker", "middleManager", ["-Xmx128m", quickStart], "/status")
        : druid("worker", "indexer", ["-Xmx2g"], "/status")),
      // Of use only once the Overlord knows of it.
      answers: async () => {
        const workers = await get(ports.coordinator, "/druid/indexer/v1/workers");
        return Array.isArray(workers) && workers.length > 0 && (await listening(ports.worker));
      },
    },
  ];
}
