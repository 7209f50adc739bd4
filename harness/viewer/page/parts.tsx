// Small pieces that several parts of the page share.
import type { ComponentChildren, VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';

const TONES: Record<string, string> = {
  pass: 'good',
  success: 'good',
  running: 'live',
  fail: 'bad',
  failed: 'bad',
  error: 'bad',
  fatal: 'bad',
  unobservable: 'bad',
  partial: 'warn',
  blocked: 'warn',
  timeout: 'warn',
  recovering: 'warn',
  guard: 'warn',
  paused: 'warn',
  waiting: 'warn',
};

export function Badge({ of, children }: { of: string; children?: ComponentChildren }): VNode {
  return <span class={`badge ${TONES[of] ?? ''}`}>{children ?? of}</span>;
}

export function Alert({ text }: { text?: string }): VNode | null {
  return text ? (
    <p class="alert" role="alert">
      {text}
    </p>
  ) : null;
}

/** Whatever a strange record does to one part, the rest of the page stays. */
export function Contained({ children }: { children: ComponentChildren }): VNode {
  const [error] = useErrorBoundary() as [unknown, unknown];
  return error instanceof Error ? <Alert text={`This part could not be shown: ${error.message}`} /> : <>{children}</>;
}

interface WordsFormProps {
  label: string;
  button: string;
  /** The button works with nothing typed. */
  optional?: boolean;
  onWords: (words: string) => void;
}

export function WordsForm({ label, button, optional, onWords }: WordsFormProps): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    onWords((form.elements[0] as HTMLInputElement).value.trim());
    form.reset();
  }
  return (
    <form class="words" onSubmit={submit}>
      <input aria-label={label} placeholder={label} required={!optional} maxLength={4000} autocomplete="off" />
      <button>{button}</button>
    </form>
  );
}
