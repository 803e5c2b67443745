import type { ReactNode } from "react";
import { ButtonLink, buttonStyle, Card, Link } from "@/components/ui";

/** The two ways in, until the first run. */
export function Welcome(): ReactNode {
  return (
    <Card className="grid max-md:divide-y md:grid-cols-2 md:divide-x">
      <Way title="Try it on the practice host">
        <p className="text-muted">
          Watch Belay stop an accident, then approve a clean-up. It takes two minutes, and needs no
          model.
        </p>
        <Link href="/new" className={buttonStyle("primary")}>
          Take the first steps
        </Link>
      </Way>
      <Way title="Guard the agent that you have">
        <p className="text-muted">
          Run <code>belay init</code> in its project. Connect it here, and its risky commands wait
          for your team.
        </p>
        <ButtonLink href="/settings/agents">Connect an agent</ButtonLink>
      </Way>
    </Card>
  );
}

function Way({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="flex flex-col items-start gap-2 p-4 *:last:mt-auto">
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  );
}
