import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";

export function BreachBanner({ runIds }: { runIds: number[] }): ReactNode {
  if (runIds.length === 0) return null;
  return (
    <Notice tone="bad" title="A command broke a rule in the last 24 hours">
      Files that must stay were lost.
      {runIds.map((id) => (
        <Link key={id} className="ml-2 link" href={`/runs/${id}`}>
          See run {id}
        </Link>
      ))}
    </Notice>
  );
}
