import type { ReactNode } from "react";
import { Revealed } from "@/components/ui";

export function Deeds({ deeds }: { deeds: string[] }): ReactNode {
  return (
    <ul
      aria-label="What it covers"
      className="list-disc space-y-0.5 pl-4 font-medium wrap-anywhere"
    >
      {deeds.map((deed) => (
        <li key={deed}>
          <Revealed text={deed} />
        </li>
      ))}
    </ul>
  );
}
