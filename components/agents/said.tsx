// What an agent says of its own call. Belay has checked none of it.
import type { ReactNode } from "react";
import { Revealed } from "@/components/ui";
import { formatBytes, plural } from "@/lib/base";
import type { Reported } from "@/lib/operations/runs";

export function Intent({ text }: { text: string }): ReactNode {
  return (
    <Revealed as="p" className="wrap-anywhere text-muted" text={`The agent says: “${text}”`} />
  );
}

type UndoCopyProps = { copy: NonNullable<Reported["copy"]>; machine: string };

export function UndoCopy({ copy, machine }: UndoCopyProps): ReactNode {
  // People paste this into a shell, and any holder of an agent key can choose the id.
  const id = /^\w[\w.-]*$/.test(copy.id) ? copy.id : "ID";
  return (
    <p className="wrap-anywhere">
      The hook kept a copy of {plural(copy.files, "file")}, {formatBytes(copy.bytes)}. To restore
      it, run <code className="font-medium">belay undo {id}</code> on <Revealed text={machine} />.
    </p>
  );
}
