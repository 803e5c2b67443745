import type { ReactNode } from "react";
import { Input } from "@/components/ui";
import { exactDollars } from "@/lib/team/spend";

export function DollarsInput({ name, nanos }: { name: string; nanos?: number }): ReactNode {
  return (
    <Input
      name={name}
      inputMode="decimal"
      autoComplete="off"
      required
      defaultValue={nanos === undefined ? "" : exactDollars(nanos)}
    />
  );
}
