import type { ReactNode } from "react";

export type Named<Id = number> = { id: Id; name: string };

export function Options({ of }: { of: Named<number | string>[] }): ReactNode {
  return of.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}
