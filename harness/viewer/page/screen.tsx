// The picture of the browser: live while a trial runs, and step by step afterwards.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { addressOf, useRepeat } from './client.ts';
import type { View } from './reduce.ts';

const FRAME_MS = 200;

function useLivePicture(key: string, wanted: boolean): string | undefined {
  const [picture, setPicture] = useState<string>();
  useEffect(() => () => URL.revokeObjectURL(picture ?? ''), [picture]);
  useRepeat(
    async () => {
      if (!wanted) return;
      // The feed already says when the connection is lost; the last picture stays meanwhile.
      const blob = await fetch(addressOf(`trials/${key}/live`), { cache: 'no-store' })
        .then((response) => (response.status === 200 ? response.blob() : undefined))
        .catch(() => undefined);
      if (blob) setPicture(URL.createObjectURL(blob));
    },
    FRAME_MS,
    [key, wanted],
  );
  return wanted ? picture : undefined;
}

interface ScreenProps {
  trialKey: string;
  /** As of the step that is shown. */
  view: View;
  lastStep: number;
  live: boolean;
  onPick: (step: number) => void;
}

export function Screen({ trialKey, view: { url, step, picture }, lastStep, live, onPick }: ScreenProps): VNode {
  const frame = useLivePicture(trialKey, live);
  const source = frame ?? (picture && addressOf(`trials/${trialKey}/${picture.path}`));
  return (
    <section class="card screen" aria-label="Browser">
      <div class="bar">
        <span class={live ? 'dot running' : 'dot'} />
        <output aria-label="Address">{url || 'about:blank'}</output>
      </div>
      <div class="picture">
        {source ? (
          <img src={source} alt={frame ? 'The browser, live' : `The browser after step ${step}`} />
        ) : (
          <p class="muted">No picture yet</p>
        )}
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
