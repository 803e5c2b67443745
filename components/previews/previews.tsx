import type { ReactNode } from "react";
import type { Previews } from "@/lib/policy/previews";
import { ClusterObjects } from "./cluster-objects";

/** One line for each kind in lib/policy/previews. */
export function PreviewList({ of, isWaiting }: { of: Previews; isWaiting: boolean }): ReactNode {
  return <>{of.cluster && <ClusterObjects preview={of.cluster} isWaiting={isWaiting} />}</>;
}
