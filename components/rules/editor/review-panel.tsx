import type { ReactNode } from "react";
import { Button, CardList, Disclosure, Notice, Revealed } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { Offer, Review } from "@/lib/policy/rulebook";
import { Remark } from "../remark";

export interface Wish {
  line: number;
  wish: "statement" | "rewording";
}

interface ReviewPanelProps {
  review: Review;
  onOffer(offer: Offer): void;
  /** Missing where there is no model. */
  onWish?(wish: Wish): void;
}

export function ReviewPanel({ review, onOffer, onWish }: ReviewPanelProps): ReactNode {
  const { loosened, findings, offers, advice, sections } = review;
  return (
    <>
      {loosened.length > 0 && (
        <Notice tone="caution" title="This loosens the rules, so it will wait to be accepted">
          {loosened.map((text, index) => (
            <p key={index}>{text}</p>
          ))}
        </Notice>
      )}
      <div>
        <List label="Proposals" open>
          {(offers ?? []).map((offer) => (
            <li key={offer.id} className="flex items-center justify-between gap-2 px-2 py-1.5">
              <span className="min-w-0 wrap-anywhere">{offer.title}</span>
              <Button aria-label={`View: ${offer.title}`} onClick={() => onOffer(offer)}>
                View
              </Button>
            </li>
          ))}
        </List>
        {!offers && <p className="text-muted">The file is too long for any. Split it first.</p>}
        <List label="Findings" open>
          {findings.map((finding, index) => (
            <AtLine key={index} line={finding.line}>
              <Remark {...finding} />
            </AtLine>
          ))}
        </List>
        <List label="Advice only">
          {advice.map(({ line, text }) => (
            <AtLine key={line} line={line}>
              <Revealed as="p" className="line-clamp-3 text-xs/5 wrap-anywhere" text={text} />
              {onWish && (
                <div className="mt-1 flex flex-wrap gap-1.5">
                  <Button onClick={() => onWish({ line, wish: "statement" })}>Draft a block</Button>
                  <Button onClick={() => onWish({ line, wish: "rewording" })}>Reword</Button>
                </div>
              )}
            </AtLine>
          ))}
        </List>
        <List label="Tokens by section">
          {sections.map(({ id, title, line, tokens }) => (
            <AtLine key={id} line={line}>
              <p className="flex justify-between gap-2 text-xs/5">
                <span className="truncate">{title}</span>
                <span className="text-muted tabular-nums">{formatNumber(tokens)}</span>
              </p>
            </AtLine>
          ))}
        </List>
      </div>
    </>
  );
}

function List(props: { label: string; open?: boolean; children: ReactNode[] }): ReactNode {
  const { label, open, children } = props;
  return (
    <Disclosure label={`${label} (${children.length})`} open={open}>
      {children.length > 0 && <CardList label={label}>{children}</CardList>}
    </Disclosure>
  );
}

function AtLine({ line, children }: { line: number; children: ReactNode }): ReactNode {
  return (
    <li className="flex items-start gap-2 px-2 py-1.5">
      <a
        href={`#L${line}`}
        aria-label={`Line ${line}`}
        className="link min-w-7 text-right text-xs/5 tabular-nums"
      >
        {line}
      </a>
      <div className="min-w-0 grow">{children}</div>
    </li>
  );
}
