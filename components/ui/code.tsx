import clsx from "clsx";
import type { ReactNode } from "react";
import { formatCodePoint } from "@/lib/base";

/** Characters that take no space, turn the text around or pass for a plain space. */
const HIDDEN = /((?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

interface RevealedProps {
  text: string;
  /** The element to put it in, if any. */
  as?: "p" | "span" | "code" | "h2" | "h3" | "td";
  className?: string;
}

/** Text as it really is: whatever could disguise it is spelled out. */
export function Revealed({ text, as: Tag, className }: RevealedProps): ReactNode {
  const parts = text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark
        key={index}
        title="A hidden character"
        className="rounded-sm bg-bad px-0.5 text-on-accent"
      >
        {formatCodePoint(part)}
      </mark>
    ),
  );
  return Tag ? <Tag className={className}>{parts}</Tag> : parts;
}

const BLOCK = "rounded-md border bg-sunken px-3 py-2 font-mono whitespace-pre-wrap wrap-anywhere";

/** Wrapped and never scrolled, so that no part of a command is out of sight. */
export function Command({ text }: { text: string }): ReactNode {
  return (
    <pre dir="ltr" className={clsx(BLOCK, "text-[13px]")}>
      <Words text={text} />
    </pre>
  );
}

/** Whole words, as a line that breaks inside `-delete` reads as another command. */
export function Words({ text }: { text: string }): ReactNode {
  return text
    .split(/([ \t\n]+)/)
    .map((part, index) =>
      index % 2 === 1 ? (
        part
      ) : (
        <Revealed key={index} as="span" className="inline-block max-w-full" text={part} />
      ),
    );
}

interface TextBlockProps {
  label: string;
  text: string;
  /** Keeps the end in view as the text grows. */
  follow?: boolean;
}

export function TextBlock({ label, text, follow }: TextBlockProps): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className={clsx(
        BLOCK,
        "flex max-h-80 overflow-y-auto text-xs",
        follow ? "flex-col-reverse" : "flex-col",
      )}
    >
      <pre className="whitespace-pre-wrap">{text}</pre>
    </div>
  );
}
