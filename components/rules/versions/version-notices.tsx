import type { ReactNode } from "react";
import { Notice, Revealed } from "@/components/ui";
import type { VersionView } from "@/lib/policy/rulebook";

/** What a reader must know before trusting the lists on a version's page. */
export function VersionNotices({ version }: { version: VersionView }): ReactNode {
  const { status, held, baseHeld, tightened } = version;
  if (held) {
    const limit = status === "in_force" ? "applies only in part" : "cannot be restored";
    const title = `This version ${held.isLost ? "cannot be shown" : limit}`;
    return (
      <Notice tone="caution" title={title}>
        <Revealed text={held.cause} />
      </Notice>
    );
  }
  if (status !== "pending") return null;
  if (baseHeld?.isLost) {
    return (
      <Notice tone="caution" title="Belay cannot tell what this version loosens">
        Version {baseHeld.number}, which it replaces, cannot be opened. Read all of the text below
        before you accept it.
      </Notice>
    );
  }
  if (tightened.length === 0) return null;
  return (
    <p className="text-muted">
      Its stricter rules already apply. If it is rejected, they stay until the files change again.
    </p>
  );
}
