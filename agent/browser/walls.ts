// Tells apart the ways in which a page can stand in the agent's way.
import type { Wall } from '../contract/observation.ts';
import { shortened } from '../contract/words.ts';
import { LONGEST_MARKED_WALL } from './page/marks.ts';
import { type Reading } from './reading.ts';
import { forEvidence } from './render.ts';

/** A page with more to read than this has content, whatever else is on it. */
const LONGEST_WALL = 1500;
const CHALLENGE =
  /(?<!\b(?:asks?|asked|asking)\b.{0,20})(verify|prove|confirm) (that )?you( a|')re (a )?(human|not a (ro)?bot)|are you a (ro)?bot\?|i'm not a robot|(complete|solve|enter) the captcha|checking your browser before|unusual traffic from your/i;
const MUST_SIGN_IN =
  /\b(must|need to|have to|please) (be )?(log|sign)(ged|ed)?[ -]?in\b|(?<!\b(?:can|may) (?:now )?)\b(log|sign)[ -]?in (is required|required|to (continue|view|see|read|access))|session (has )?(expired|timed out)/i;

export function wallOf({ text: marked, httpStatus, captcha, signIn }: Reading): Wall | undefined {
  const text = marked.length > LONGEST_MARKED_WALL ? undefined : (forEvidence(marked).split('\n\nLinks:\n')[0] ?? '');
  const short = text !== undefined && text.length <= LONGEST_WALL ? text : undefined;
  const lineWith = (pattern: RegExp): string | undefined => short?.split('\n').find((line) => pattern.test(line));
  const reads = (line = short?.trim().split('\n')[0]): string =>
    line ? `; it reads "${shortened(line.trim(), 120)}"` : '';

  const challenge = lineWith(CHALLENGE);
  if (challenge) return { reason: 'captcha', evidence: `The page asks for proof of being human${reads(challenge)}` };
  if (captcha && (short !== undefined || (httpStatus ?? 200) >= 400))
    return { reason: 'captcha', evidence: `The page shows a CAPTCHA${reads()}` };
  if (httpStatus === 429) return { reason: 'rate-limited', evidence: `HTTP 429${reads()}` };
  if (httpStatus === 401) return { reason: 'login-wall', evidence: `HTTP 401${reads()}` };
  const demand = lineWith(MUST_SIGN_IN);
  if (signIn === 'modal' || (signIn && short !== undefined))
    return { reason: 'login-wall', evidence: `The page shows a sign-in form${reads(demand)}` };
  if (httpStatus === 403) return { reason: 'forbidden', evidence: `HTTP 403${reads()}` };
  // "Sign in to see your history" beside a short page's own content is an offer, and not a demand.
  if (demand && short !== undefined && short.length - demand.length < 200)
    return { reason: 'login-wall', evidence: `The page asks for a sign-in${reads(demand)}` };
  return undefined;
}
