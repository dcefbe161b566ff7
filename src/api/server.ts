import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { createHTTPHandler } from "@trpc/server/adapters/standalone";
import { HengeError, messageOf, systemCodeOf } from "../model/errors";
import type { Henge } from "../service/henge";
import { authRoutes, clientHeader, createAuth } from "./auth";
import { appRouter } from "./router";

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface Address {
  host: string;
  port: number;
  /** Where browsers reach it, if that is through a proxy. An https URL makes the session cookie secure. */
  publicUrl?: string;
}

const mostBodyBytes = 4 * 2 ** 20;
const mostSignInBytes = 4096;

/** One server for the API and the pages. */
export async function listen(henge: Henge, { host, port, publicUrl }: Address, pages: Handler) {
  const server = createServer();
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    const cause = systemCodeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new HengeError(
      "unavailable",
      `Henge cannot listen on ${host}:${port}: ${cause}. Choose another --port or --host.`,
    );
  });
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const auth = createAuth(henge, publicUrl ?? url);
  const api = createHTTPHandler({
    router: appRouter,
    basePath: "/api/trpc/",
    maxBodySize: mostBodyBytes,
    allowBatching: false,
    createContext: async ({ req }) => ({ henge, actor: await auth.actorOf(req) }),
  });

  const isSameOrigin = ({ headers: { origin, host } }: IncomingMessage) =>
    !origin || origin === (publicUrl && new URL(publicUrl).origin) || URL.parse(origin)?.host === host;

  async function route(request: IncomingMessage, response: ServerResponse) {
    const [path = ""] = (request.url ?? "").split("?");
    const reply = (status: number, text: string) =>
      response.writeHead(status, { "content-type": "text/plain" }).end(`${text}\n`);
    response.setHeader("x-content-type-options", "nosniff").setHeader("x-frame-options", "DENY");
    if (path === "/healthz")
      return henge.db.install.count().then(
        () => reply(200, "ok"),
        () => reply(503, "The database does not answer."),
      );
    if (!path.startsWith("/api/")) return pages(request, response);

    response.setHeader("cache-control", "no-store");
    if (!isSameOrigin(request)) return reply(403, "Henge takes no requests from pages on other sites.");
    if (path.startsWith("/api/trpc/")) return api(request, response);
    if (!authRoutes.includes(path)) return reply(404, "There is no such route.");
    if (request.headers["transfer-encoding"] || Number(request.headers["content-length"]) > mostSignInBytes) {
      return reply(413, `A sign-in must state its length, which is at most ${mostSignInBytes} bytes.`);
    }
    request.headers[clientHeader] = request.socket.remoteAddress;
    return auth.handle(request, response);
  }

  server.on("request", (request, response) =>
    route(request, response).catch((error: unknown) => {
      henge.log.error({ err: error }, "A request failed");
      response.destroy();
    }),
  );
  return {
    url,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
