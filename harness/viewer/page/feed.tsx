// Lists a trial's steps, each with its reason, its action and its result.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { apiUrl } from './client.ts';
import { Badge } from './parts.tsx';
import type { FeedItem, StepItem } from './reduce.ts';
import type { Exhibit } from './screen.tsx';

/** The feed follows new steps until the user scrolls it, and again within this many pixels of its end. */
const NEAR_END = 8;
const PICKED_MARGIN = 80;

interface FeedProps {
  trialKey: string;
  feed: FeedItem[];
  /** The earlier step that the user has selected. */
  cursor?: number;
  onPick: (step: number, exhibit?: Exhibit) => void;
}

function setback({ failure, held }: StepItem): string | undefined {
  if (failure === 'rejected') return 'rejected';
  if (held || failure === 'guard') return 'held back';
  return failure && 'failed';
}

function Step({ item, trialKey, cursor, onPick }: Omit<FeedProps, 'feed'> & { item: StepItem }): VNode {
  const { step, why, action, result, wrote, saw } = item;
  const mark = setback(item);
  const caption = `What the model saw before step ${step}`;
  return (
    <li class={mark ? 'step failed' : 'step'} aria-current={step === cursor}>
      <button class="number" aria-label={`Show step ${step}`} onClick={() => onPick(step)}>
        {step}
      </button>
      <div>
        {saw && (
          <button class="saw" onClick={() => onPick(step - 1, { picture: saw, caption })}>
            <img src={apiUrl(`trials/${trialKey}/${saw}`)} alt="" loading="lazy" />
            {caption}
          </button>
        )}
        {why && <p>{why}</p>}
        {action && <code>{mark === 'rejected' ? <s>{action}</s> : action}</code>} {wrote && <Badge of="write" />}{' '}
        {mark && <Badge of={mark} />}
        {result && (
          <p class="result" title={result}>
            {mark ? result : result.split('\n', 1)[0]}
          </p>
        )}
      </div>
    </li>
  );
}

export function Feed({ feed, ...props }: FeedProps): VNode {
  const { cursor } = props;
  const list = useRef<HTMLOListElement>(null);
  const followedTo = useRef(0);
  // This is measured before the new items are drawn, so it tells where the user had left the feed.
  const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = list.current ?? {};
  const isFollowing = scrollTop === followedTo.current || scrollHeight - scrollTop - clientHeight <= NEAR_END;
  useLayoutEffect(() => {
    if (!list.current || !isFollowing || cursor !== undefined) return;
    list.current.scrollTo({ top: list.current.scrollHeight });
    followedTo.current = list.current.scrollTop;
  });
  useLayoutEffect(() => {
    const picked = list.current?.querySelector<HTMLElement>('[aria-current="true"]');
    list.current?.scrollTo({ top: picked ? picked.offsetTop - PICKED_MARGIN : list.current.scrollHeight });
  }, [cursor]);
  return (
    <ol class="feed" ref={list} aria-label="Feed" aria-live="polite">
      {feed.map((item, index) =>
        item.kind === 'step' ? (
          <Step key={index} item={item} {...props} />
        ) : (
          <li key={index} class="aside">
            <Badge of={item.kind}>{item.kind === 'unreadable' ? 'unreadable event' : item.kind}</Badge> {item.text}
          </li>
        ),
      )}
    </ol>
  );
}
