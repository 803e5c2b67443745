"use client";

import clsx from "clsx";
import { CircleSlash, CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Revealed } from "@/components/ui";
import type { Annotation, Reading } from "./annotations";
import { STANDING_LOOKS } from "./looks";
import { Remark } from "./remark";

type AnnotatedLine = { text: string } & Partial<Annotation>;

/** A client component, so that each refresh carries the lines and not their far larger markup. */
export function RuleLines({ lines }: { lines: AnnotatedLine[] }): ReactNode {
  return lines.map((line, index) => <Line key={index} line={index + 1} {...line} />);
}

function Line(props: { line: number } & AnnotatedLine): ReactNode {
  const { line, text, standing, isTinted, tag, readings = [], remarks = [] } = props;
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
            {standing ? <Badge {...STANDING_LOOKS[standing]} /> : tag}
          </span>
        </div>
        {readings.map((reading, index) => (
          <SentenceReading key={index} {...reading} />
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

function SentenceReading({ text, standing, readAs, leftOut }: Reading): ReactNode {
  return (
    <div className={clsx("font-sans wrap-anywhere", text && "my-1 rounded border px-2 py-1")}>
      {text && standing && (
        <p className="flex items-start justify-between gap-3">
          <Revealed as="span" className="min-w-0" text={text} />
          <Badge {...STANDING_LOOKS[standing]} />
        </p>
      )}
      {readAs.map((meaning, index) => (
        <p key={index} className="flex gap-1.5 text-accent">
          <CornerDownRight className="mt-0.75 size-3.5" />
          <Revealed as="span" text={meaning} />
        </p>
      ))}
      {leftOut.length > 0 && (
        <p className="flex gap-1.5 text-caution">
          <CircleSlash className="mt-0.75 size-3.5" />
          <span>
            Left out: <Revealed text={leftOut.map((it) => `“${it}”`).join(", ")} />
          </span>
        </p>
      )}
    </div>
  );
}
