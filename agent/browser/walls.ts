// Recognises a page that blocks the agent: a CAPTCHA, a demand to sign in, a rate limit or a refusal.
import { truncate } from '../contract/format.ts';
import type { Wall } from '../contract/observation.ts';
import type { Snapshot } from './snapshot.ts';
import { MAX_WALL_MARKUP } from '../documents/marks.ts';

/** A page with more text than this has real content, so its words are not taken as a sign of a wall. */
const MAX_WALL_TEXT = 1500;
/** The site, a proxy or the network itself demands a sign-in. */
const SIGN_IN_STATUSES = [401, 407, 511];
/** Markup and status show a wall in any language. These words also show one that has neither, in English only. */
const CHALLENGE =
  /(?<!\b(?:asks?|asked|asking)\b.{0,20})(verify|prove|confirm) (that )?you( a|')re (a )?(human|not a (ro)?bot)|are you a (ro)?bot\?|i'm not a robot|(complete|solve|enter) the captcha|checking your browser before|unusual traffic from your/i;
const MUST_SIGN_IN =
  /\b(must|need to|have to|please) (be )?(log|sign)(ged|ed)?[ -]?in\b|(?<!\b(?:can|may) (?:now )?)\b(log|sign)[ -]?in (is required|required|to (continue|view|see|read|access))|session (has )?(expired|timed out)/i;

export function detectWall({ markup, document, httpStatus = 200, captcha, signIn }: Snapshot): Wall | undefined {
  const isShort = markup.length <= MAX_WALL_MARKUP && document.text.length <= MAX_WALL_TEXT;
  const lines = isShort ? document.text.split('\n') : [];
  const firstLine = lines.find((line) => line.trim());
  function wall(reason: Wall['reason'], finding: string, line = firstLine): Wall {
    return { reason, evidence: line ? `${finding}; it reads "${truncate(line.trim(), 120)}"` : finding };
  }

  const challenge = lines.find((line) => CHALLENGE.test(line));
  if (challenge) return wall('captcha', 'The page asks for proof of being human', challenge);
  if (captcha && (isShort || httpStatus >= 400)) return wall('captcha', 'The page shows a CAPTCHA');
  if (httpStatus === 429) return wall('rate-limited', 'HTTP 429');
  if (SIGN_IN_STATUSES.includes(httpStatus)) return wall('login-wall', `HTTP ${httpStatus}`);
  const demand = lines.find((line) => MUST_SIGN_IN.test(line));
  if (signIn === 'certain' || (signIn && isShort)) return wall('login-wall', 'The page shows a sign-in form', demand);
  if (httpStatus === 403) return wall('forbidden', 'HTTP 403');
  // A line such as "Sign in to see your history" is only an offer, unless the page says little else.
  const saysLittleElse = demand && document.text.length - demand.length < 200;
  return saysLittleElse ? wall('login-wall', 'The page asks for a sign-in', demand) : undefined;
}
