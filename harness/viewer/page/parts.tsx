// Small components that several parts of the page share.
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';

const TONES = {
  good: ['passed'],
  live: ['running'],
  bad: ['failed', 'fatal', 'damaged', 'could not be observed', 'false success', 'wrong'],
  warn: [
    'not judged',
    'recovering',
    'guard',
    'paused',
    'waiting',
    'rejected',
    'held back',
    'missing',
    'extra',
    'duplicate',
  ],
};
const TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

export const formatTime = (at: string): string => TIME.format(Date.parse(at) || 0);

/** A score is rounded down, so that only a full score reads 1.00. */
export const formatScore = (score: number): string => (Math.floor(score * 100 + 1e-9) / 100).toFixed(2);

export function toneOf(word: string): string {
  return Object.entries(TONES).find(([, words]) => words.includes(word))?.[0] ?? '';
}

export function Badge({ of, children }: { of: string; children?: ComponentChildren }): VNode {
  return <span class={`badge ${toneOf(of)}`}>{children ?? of}</span>;
}

/** Scrolls the element into view whenever `subject` becomes something new. */
export function useReveal<T extends HTMLElement>(subject: unknown): RefObject<T | null> {
  const element = useRef<T>(null);
  useLayoutEffect(() => {
    if (subject) element.current?.scrollIntoView({ block: 'nearest' });
  }, [subject]);
  return element;
}

/** A pinned alert stays in view however far the page is scrolled. */
export function Alert({ text, pinned }: { text?: string; pinned?: boolean }): VNode | null {
  return text ? (
    <p class={pinned ? 'alert pinned' : 'alert'} role="alert">
      {text}
    </p>
  ) : null;
}

/** If a malformed record makes the children throw, this shows the error and the rest of the page keeps working. */
export function ErrorBoundary({ children }: { children: ComponentChildren }): VNode {
  const [error] = useErrorBoundary() as [unknown, unknown];
  return error instanceof Error ? <Alert text={`This part could not be shown: ${error.message}`} /> : <>{children}</>;
}

interface TextFormProps {
  label: string;
  button: string;
  /** If true, the form can be submitted empty. */
  optional?: boolean;
  onText: (text: string) => void;
}

export function TextForm({ label, button, optional, onText }: TextFormProps): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    onText((form.elements[0] as HTMLInputElement).value.trim());
    form.reset();
  }
  return (
    <form class="words" onSubmit={submit}>
      <input aria-label={label} placeholder={label} required={!optional} maxLength={4000} autocomplete="off" />
      <button>{button}</button>
    </form>
  );
}
