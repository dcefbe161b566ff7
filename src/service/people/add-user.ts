import { randomBytes, randomUUID } from "node:crypto";
import { defaultKeyHasher } from "@better-auth/api-key";
import { hashPassword } from "better-auth/crypto";
import { z } from "zod";
import { HengeError } from "../../model/errors";
import { choice, name } from "../../model/scalars";
import { audit } from "../audit";
import { changeCatalog } from "../catalog/change";
import type { Db, Tx } from "../db/database";
import type { Context } from "../henge";
import { defaultTeam, requireAdmin, roles } from "./actor";

export const newUser = z.strictObject({
  email: z
    .email({ pattern: z.regexes.html5Email, error: "Give an email address, such as ana@example.com." })
    .max(200)
    .regex(/@.+\./, "Give an email address with its whole domain, such as ana@example.com.")
    .toLowerCase(),
  role: choice(roles),
  team: name.default(defaultTeam),
});
type NewUser = z.infer<typeof newUser>;

/** Shown once. Only their hashes are stored. */
export interface Credentials {
  password: string;
  apiKey: string;
}

export function addUser({ db, actor }: Context, user: NewUser): Promise<Credentials> {
  requireAdmin(actor, "add users");
  return create(db, actor.email, user, async (tx) => {
    if (await tx.user.findUnique({ where: { email: user.email } }))
      throw new HengeError("conflict", `${user.email} is already a user.`);
  });
}

/** Needs no permission but that of opening the database, and works only once. */
export function addFirstAdmin(db: Db, email: string): Promise<Credentials> {
  return create(db, "henge", newUser.parse({ email, role: "admin" }), async (tx) => {
    if ((await tx.user.count()) > 0) {
      throw new HengeError(
        "conflict",
        "This Henge already has its first admin. Start it with `henge serve`, and add others with `henge user add`.",
      );
    }
  });
}

/** Writes better-auth's rows directly, so that they and the audit entry share one transaction. */
async function create(
  db: Db,
  actor: string,
  { email, role, team }: NewUser,
  check: (tx: Tx) => Promise<void>,
): Promise<Credentials> {
  const password = randomBytes(12).toString("hex");
  const apiKey = `henge_${randomBytes(32).toString("hex")}`;
  const id = randomUUID();
  const account = { accountId: id, providerId: "credential", password: await hashPassword(password) };
  const key = { key: await defaultKeyHasher(apiKey), start: apiKey.slice(0, 10) };
  await changeCatalog(db, async (tx) => {
    await check(tx);
    const teams = { connectOrCreate: { where: { name: team }, create: { name: team } } };
    await tx.user.create({
      data: { id, email, name: email, role, teams, accounts: { create: account }, apiKeys: { create: key } },
    });
    await audit(tx, { actor, action: "add", subject: `User ${email}`, detail: { role, team } });
  });
  return { password, apiKey };
}
