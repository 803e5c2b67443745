import type { ReactNode } from "react";
import { Badge, CardList, Link, RelativeTime } from "@/components/ui";
import { plural } from "@/lib/base";
import type { VersionRow } from "@/lib/policy/rulebook";
import { versionHref } from "../links";
import { VERSION_LOOKS } from "../looks";

export function VersionList({ versions }: { versions: VersionRow[] }): ReactNode {
  return (
    <CardList label="Versions">
      {versions.map((version) => (
        <li key={version.id}>
          <Link
            href={versionHref(version.id)}
            className="flex items-start justify-between gap-3 px-3 py-2.5 hover:bg-sunken/60"
          >
            <div className="min-w-0">
              <p className="font-medium">Version {version.number}</p>
              <p className="text-xs/5 text-muted tabular-nums">
                <Origin version={version} /> · {plural(version.added, "constraint")} added,{" "}
                {version.removed} removed · {plural(version.runCount, "run")}
              </p>
            </div>
            <Badge {...VERSION_LOOKS[version.status]} />
          </Link>
        </li>
      ))}
    </CardList>
  );
}

type OriginProps = { version: VersionRow };

export function Origin({ version: { author, origin, createdAt } }: OriginProps): ReactNode {
  return (
    <>
      {author ? `${origin === "revert" ? "Reverted" : "Saved"} by ${author.name}` : "Found on disk"}{" "}
      <RelativeTime at={createdAt} />
    </>
  );
}
