// The feed: each step's reason, then its exact action and what came of it.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Badge } from './parts.tsx';
import type { FeedItem } from './reduce.ts';

interface FeedProps {
  feed: FeedItem[];
  /** The step being looked back at. */
  cursor?: number;
  onPick: (step: number) => void;
}

export function Feed({ feed, cursor, onPick }: FeedProps): VNode {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const picked = list.current?.querySelector<HTMLElement>('[aria-current="true"]');
    list.current?.scrollTo({ top: picked ? picked.offsetTop - 80 : list.current.scrollHeight });
  });
  return (
    <ol class="feed" ref={list} aria-label="Feed" aria-live="polite">
      {feed.map((item, index) =>
        item.kind === 'step' ? (
          <li key={index} class={item.failed ? 'step failed' : 'step'} aria-current={item.step === cursor}>
            <button class="number" aria-label={`Show step ${item.step}`} onClick={() => onPick(item.step)}>
              {item.step}
            </button>
            <div>
              {item.why && <p>{item.why}</p>}
              {item.action && <code>{item.action}</code>} {item.wrote && <Badge of="write" />}{' '}
              {item.failed && <Badge of="recovering" />}
              {item.result && (
                <p class="result" title={item.result}>
                  {item.result.split('\n', 1)[0]}
                </p>
              )}
            </div>
          </li>
        ) : (
          <li key={index} class="aside">
            <Badge of={item.kind}>{item.kind === 'unreadable' ? 'unreadable event' : item.kind}</Badge> {item.text}
          </li>
        ),
      )}
    </ol>
  );
}
