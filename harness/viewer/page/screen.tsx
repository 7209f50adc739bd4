// Shows the browser: a live picture while a trial runs, or the picture saved at a chosen step.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SourcePage } from '../api.ts';
import { apiUrl, useRepeat } from './client.ts';
import { useReveal } from './parts.tsx';
import type { View } from './reduce.ts';

const FRAME_MS = 200;

function useLivePicture(key: string, enabled: boolean): string | undefined {
  const [picture, setPicture] = useState<string>();
  useEffect(() => () => URL.revokeObjectURL(picture ?? ''), [picture]);
  useRepeat(
    async () => {
      if (!enabled) return;
      // If the request fails, the last picture stays. The page reports a lost connection elsewhere.
      const blob = await fetch(apiUrl(`trials/${key}/live`), { cache: 'no-store' })
        .then((response) => (response.status === 200 ? response.blob() : undefined))
        .catch(() => undefined);
      if (blob) setPicture(URL.createObjectURL(blob));
    },
    FRAME_MS,
    [key, enabled],
  );
  return enabled ? picture : undefined;
}

/** Something to show in place of a step's own picture: a cell's source, or what a model saw. */
export interface Exhibit extends SourcePage {
  caption: string;
  url?: string;
  /** The words to mark in `text`. */
  mark?: string;
}

function PageText({ text, mark = '' }: { text: string; mark?: string }): VNode {
  const marked = useReveal<HTMLElement>(`${mark} ${text}`);
  const at = mark ? text.indexOf(mark) : -1;
  return (
    <pre tabIndex={0} role="group" aria-label="The page's saved text">
      {at < 0 ? (
        text
      ) : (
        <>
          {text.slice(0, at)}
          <mark ref={marked}>{mark}</mark>
          {text.slice(at + mark.length)}
        </>
      )}
    </pre>
  );
}

interface ScreenProps {
  exhibit?: Exhibit;
  trialKey: string;
  /** The view at the step that is shown. */
  view: View;
  lastStep: number;
  live: boolean;
  onPick: (step: number) => void;
}

export function Screen({ trialKey, view, exhibit, lastStep, live, onPick }: ScreenProps): VNode {
  const { step } = view;
  const frame = useLivePicture(trialKey, live);
  const section = useReveal<HTMLElement>(exhibit);
  const path = exhibit ? exhibit.picture : view.picture?.path;
  const source = frame ?? (path && apiUrl(`trials/${trialKey}/${path}`));
  const caption = frame ? 'The browser, live' : `The browser after step ${view.picture?.step ?? step}`;
  return (
    <section class="card screen" aria-label="Browser" ref={section}>
      <div class="bar">
        <span class={live ? 'dot live' : 'dot'} />
        <output aria-label="Address">{exhibit?.url ?? (view.url || 'about:blank')}</output>
      </div>
      {exhibit && (
        <p class="caption" role="status">
          {exhibit.caption}
        </p>
      )}
      <div class="picture">
        {source && <img src={source} alt={exhibit?.caption ?? caption} />}
        {exhibit?.text && <PageText text={exhibit.text} mark={exhibit.mark} />}
        {!source && !exhibit?.text && <p class="muted">{live ? 'No picture yet' : 'No picture was saved'}</p>}
      </div>
      <div class="bar">
        <button aria-label="Previous step" onClick={() => onPick(Math.max(0, step - 1))}>
          ‹
        </button>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={lastStep}
          value={step}
          onInput={(event) => onPick(event.currentTarget.valueAsNumber)}
        />
        <button aria-label="Next step" onClick={() => onPick(step + 1)}>
          ›
        </button>
        <span class="muted count">
          Step {step} of {lastStep}
        </span>
      </div>
    </section>
  );
}
