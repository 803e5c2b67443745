import { randomUUID } from "node:crypto";
import { z } from "zod";
import { BelayError, parseInput } from "@/lib/base";
import {
  type Link,
  parseStored,
  recordEvent,
  type Store,
  type Tx,
  type User,
} from "@/lib/platform/db";
import { emailInput } from "./inputs";
import { type Actor, requireRole } from "./roles";

export interface People {
  users: Pick<User, "id" | "name" | "email" | "role" | "disabledAt" | "ssoUntil">[];
  invited: Pick<Link, "email" | "role" | "expiresAt">[];
  /** Named in a configuration file, and neither joined nor invited. */
  awaited: string[];
}

export const JOINED = { isAwaited: false } as const;

export async function hasAnyUser(db: Tx): Promise<boolean> {
  return (await db.user.count({ where: JOINED })) > 0;
}

export async function listPeople({ db }: Store, actor: Actor): Promise<People> {
  requireRole(actor, "admin");
  const invited = await db.link.findMany({
    where: { kind: "invite", expiresAt: { gt: new Date() } },
    select: { email: true, role: true, expiresAt: true },
    orderBy: { expiresAt: "asc" },
  });
  const awaited = await db.user.findMany({
    where: { isAwaited: true, OR: [{ namedOn: { some: {} } }, { groups: { some: {} } }] },
    orderBy: { email: "asc" },
  });
  return {
    users: await db.user.findMany({
      where: JOINED,
      select: { id: true, name: true, email: true, role: true, disabledAt: true, ssoUntil: true },
      orderBy: { createdAt: "asc" },
    }),
    invited,
    awaited: awaited
      .map(({ email }) => email)
      .filter((it) => !invited.some(({ email }) => email === it)),
  };
}

/** For a command on the server that names someone. */
export async function getEnabledPerson(db: Tx, address: string): Promise<User> {
  const email = parseInput(emailInput, address);
  const user = await db.user.findUnique({ where: { email, ...JOINED } });
  if (!user) throw new BelayError("not_found", `No account has the address ${email}.`);
  if (!user.disabledAt) return user;
  throw new BelayError("conflict", `${email} is disabled. An admin must enable it first.`);
}

/** Someone who was awaited takes the places that were kept for them. */
export async function addPerson(
  tx: Tx,
  person: Pick<User, "name" | "email" | "role">,
): Promise<User> {
  const { email, role } = person;
  if (await tx.user.findUnique({ where: { email, ...JOINED } }))
    throw new BelayError("conflict", `${email} already has an account.`);
  const user = await tx.user.upsert({
    where: { email },
    create: { id: randomUUID(), ...person },
    update: { ...person, ...JOINED },
  });
  await tx.link.deleteMany({ where: { OR: [{ email }, { kind: "setup" }] } });
  await recordEvent(tx, { type: "user.joined", data: { role }, by: user });
  return user;
}

/** The id under which to name someone, whether or not they have joined. Until they do, they can do nothing. */
export async function keepPlaceFor(tx: Tx, email: string): Promise<string> {
  const create = { id: randomUUID(), name: email, email, isAwaited: true };
  return (await tx.user.upsert({ where: { email }, create, update: {} })).id;
}

export function ssoGroupsOf({ id, ssoGroups }: Pick<User, "id" | "ssoGroups">): string[] | null {
  return parseStored(z.array(z.string()).nullable(), ssoGroups, `User.ssoGroups of row ${id}`);
}
