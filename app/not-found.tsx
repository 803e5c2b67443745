import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState, TextLink } from "@/components/ui";

export default function NotFound(): ReactNode {
  return (
    <EmptyState icon={SearchX} title="There is nothing at this address" isWholePage>
      Check the link, or look among the <TextLink href="/runs">runs</TextLink>.
    </EmptyState>
  );
}
