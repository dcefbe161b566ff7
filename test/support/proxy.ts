import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Stands between Henge and a real Druid process. `tamper` gets each call, and a function that passes it on. */
export async function proxyTo(target, tamper) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const forward = async () => {
      const headers = { accept: "application/json", "content-type": "application/json" };
      const reply = await fetch(target + request.url, { method: request.method, headers, body: body || undefined });
      return { status: reply.status, body: await reply.text() };
    };
    const reply = await tamper({ path: request.url, body }, forward);
    if (reply) response.writeHead(reply.status, { "content-type": "application/json" }).end(reply.body);
    else response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}
