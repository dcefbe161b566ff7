import type { IncomingMessage } from "node:http";
import { apiKey } from "@better-auth/api-key";
import { betterAuth } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { fromNodeHeaders, toNodeHandler } from "better-auth/node";
import { audit } from "../service/audit";
import type { Henge } from "../service/henge";
import { type Actor, actorOf } from "../service/people/actor";

/** The rest of better-auth's routes would change users and keys without a permission check or an audit entry. */
export const authRoutes = ["/api/auth/sign-in/email", "/api/auth/sign-out"];

export function createAuth({ db, secret, log }: Henge, baseURL: string) {
  const record = (action: string) => async (session: { userId: string }) => {
    const email = (await actorOf(db, session.userId))?.email;
    if (email) await audit(db, { actor: email, action, subject: `User ${email}` });
  };
  const auth = betterAuth({
    baseURL,
    secret,
    database: prismaAdapter(db, { provider: "postgresql" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    plugins: [apiKey({ rateLimit: { enabled: false } })],
    // The server has already refused any write from another origin, under whatever name it was reached.
    trustedOrigins: (request) => [request?.headers.get("origin") ?? baseURL],
    // The server sets this header from the socket, so a client cannot choose whose allowance it spends.
    advanced: { ipAddress: { ipAddressHeaders: [clientHeader] }, cookiePrefix: "henge" },
    rateLimit: { enabled: true, customRules: { "/sign-in/email": { window: 60, max: 30 } } },
    databaseHooks: { session: { create: { after: record("sign-in") }, delete: { after: record("sign-out") } } },
    telemetry: { enabled: false },
    logger: { log: (level, message) => log.debug({ source: "better-auth", level }, message) },
  });

  return {
    handle: toNodeHandler(auth),

    /** By `Authorization: Bearer KEY`, or else by session cookie. */
    async actorOf({ headers }: IncomingMessage): Promise<Actor | null> {
      const key = headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1];
      const userId = key
        ? (await auth.api.verifyApiKey({ body: { key } })).key?.referenceId
        : (await auth.api.getSession({ headers: fromNodeHeaders(headers) }))?.user.id;
      return userId ? actorOf(db, userId) : null;
    },
  };
}

export const clientHeader = "x-henge-client";
