import { HengeError } from "../../model/errors";
import type { Db } from "../db/database";

export const roles = ["admin", "member"] as const;

export const defaultTeam = "default";

/** Who is asking. */
export interface Actor {
  id: string;
  email: string;
  role: (typeof roles)[number];
  teams: string[];
}

export async function actorOf(db: Db, userId: string): Promise<Actor | null> {
  const user = await db.user.findUnique({ where: { id: userId }, include: { teams: true } });
  return user && { id: user.id, email: user.email, role: user.role, teams: user.teams.map(({ name }) => name) };
}

export const isAdmin = (actor: Actor): boolean => actor.role === "admin";

export const actsFor = (actor: Actor, team: string): boolean => isAdmin(actor) || actor.teams.includes(team);

/** A Prisma condition for what belongs to the actor's teams. */
export const ownedBy = (actor: Actor) => (isAdmin(actor) ? {} : { teamName: { in: actor.teams } });

export function requireAdmin(actor: Actor, doing: string): void {
  if (!isAdmin(actor)) throw new HengeError("forbidden", `Only an admin can ${doing}. Ask one to do it.`);
}
