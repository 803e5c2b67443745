import { Scissors } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CutList } from "@/components/agents/cut-list";
import { AttentionHeader } from "@/components/attention/attention-header";
import { PAGES } from "@/components/attention/links";
import { buttonStyle, EmptyCard, Link, Section, TextLink } from "@/components/ui";
import { rowId } from "@/lib/base";
import { listCuts } from "@/lib/insight/gateway";
import { readChoice, type RulesPageProps } from "../../rules/choice";

export const metadata: Metadata = { title: "Cut prompts" };

export default async function CutsPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, host, id } = await readChoice(props);
  const { cuts, next } = await listCuts(ctx.db, rowId.safeParse(id).data);
  return (
    <>
      <AttentionHeader page={PAGES.cuts} host={host} hosts={[]} />
      <Section title="Other programs' prompts that did not fit their window">
        {cuts.length > 0 ? (
          <CutList cuts={cuts} />
        ) : (
          <EmptyCard icon={Scissors} title="None has been seen">
            Point a client at the <TextLink href="/settings/agents">gateway</TextLink>, or read
            Ollama&apos;s log with <code>belay logs import</code>.
          </EmptyCard>
        )}
      </Section>
      {next && (
        <Link className={`${buttonStyle()} w-fit`} href={`${PAGES.cuts}?id=${next}`}>
          Older
        </Link>
      )}
    </>
  );
}
