import { groupBy } from "@/lib/base";
import type { Tx } from "@/lib/platform/db";

/** Everyone, by name. Names are not unique, so one that is shared comes with the email. */
export async function namePeople(db: Tx): Promise<{ id: string; name: string }[]> {
  const users = await db.user.findMany({
    select: { id: true, name: true, email: true },
    orderBy: [{ name: "asc" }, { email: "asc" }],
  });
  const namesakes = groupBy(users, ({ name }) => asRead(name));
  return users.map(({ id, name, email }) => ({
    id,
    name: namesakes.get(asRead(name))?.length === 1 ? name : `${name} (${email})`,
  }));
}

function asRead(name: string): string {
  return name.normalize("NFKC").replace(/\s+/g, " ").toLowerCase();
}
