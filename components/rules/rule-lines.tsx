"use client";

import clsx from "clsx";
import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Revealed } from "@/components/ui/code";
import type { Annotation } from "./annotations";
import { ADVICE, ENFORCED } from "./looks";
import { Remark } from "./remark";

type AnnotatedLine = { text: string } & Partial<Annotation>;

/** A client component, so that each refresh carries the lines and not their far larger markup. */
export function RuleLines({ lines }: { lines: AnnotatedLine[] }): ReactNode {
  return lines.map((line, index) => <Line key={index} line={index + 1} {...line} />);
}

function Line(props: { line: number } & AnnotatedLine): ReactNode {
  const { line, text, standing, isTinted, tag, readAs = [], remarks = [] } = props;
  return (
    <div
      id={`L${line}`}
      className={clsx(
        "flex scroll-mt-40 items-start gap-3 pr-3 target:bg-caution-tint",
        isTinted && "bg-accent-tint",
      )}
    >
      <span className="w-10 shrink-0 text-right text-muted select-none">{line}</span>
      <div className="min-w-0 grow">
        <div className="flex flex-wrap items-start justify-end gap-x-3">
          <span
            className={clsx(
              "min-w-0 grow basis-48 wrap-anywhere whitespace-pre-wrap",
              tag && text.startsWith("#") && "font-bold",
            )}
          >
            <Revealed text={text} />
          </span>
          <span className="font-sans text-muted select-none">
            {standing ? <Badge {...(standing === "enforced" ? ENFORCED : ADVICE)} /> : tag}
          </span>
        </div>
        {readAs.map((reading, index) => (
          <p key={index} className="flex gap-1.5 font-sans wrap-anywhere text-accent">
            <CornerDownRight className="mt-0.75 size-3.5" />
            <span>
              <Revealed text={reading} />
            </span>
          </p>
        ))}
        {remarks.map((remark, index) => (
          <div key={index} className="my-1 rounded border bg-sunken px-2 py-0.5">
            <Remark {...remark} />
          </div>
        ))}
      </div>
    </div>
  );
}
