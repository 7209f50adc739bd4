// Finds the markup of a sign-in form or a CAPTCHA. Field types and addresses are the same in every language.
import { isShown } from './visible.ts';
import type { NamedElement } from './walk.ts';

const CAPTCHA_ATTRIBUTES = ['id', 'class', 'name', 'src', 'alt', 'title', 'aria-label', 'action'];
const CAPTCHA = `[data-sitekey], .cf-turnstile, iframe[src*="challenges.cloudflare.com"], ${CAPTCHA_ATTRIBUTES.map((name) => `[${name}*=captcha i]`).join()}`;
/** An invisible CAPTCHA asks nothing of a person. It shows only a badge or a notice. */
const PASSIVE_CAPTCHA = '[data-size=invisible], [src*="size=invisible"], [class*=badge], button, a, p, span, small';
const CHALLENGE_PARTS = 'iframe, img, canvas, input, [data-sitekey], .g-recaptcha, .h-captcha, .cf-turnstile';

const SIGN_IN = /^(log|sign)[ -]?in\b/i;
const SIGN_OUT = /^(log|sign)[ -]?(out|off)$/i;
const SIGN_IN_PATH = /\/((log|sign)[-_]?(in|on)|sso|authorize)\b/i;
const SIGN_OUT_PATH = /(log|sign)[-_]?(out|off)\b/i;
const MARGINS = 'header, nav, aside, footer';

export function showsCaptcha(controls: NamedElement[]): boolean {
  if (controls.some(({ role, name }) => role === 'textbox' && /captcha/i.test(name))) return true;
  const isActive = (element: Element): boolean => !element.matches(PASSIVE_CAPTCHA) && isShown(element);
  return [...document.querySelectorAll(CAPTCHA)]
    .filter(isActive)
    .some(
      (element) => element.matches(CHALLENGE_PARTS) || [...element.querySelectorAll(CHALLENGE_PARTS)].some(isActive),
    );
}

/** The address that a link or a form's control leads to, as it is written. */
function destination(element: Element): string {
  return element.getAttribute('href') ?? element.closest('form')?.getAttribute('action') ?? '';
}

const isAtSignIn = (): boolean => SIGN_IN_PATH.test(location.pathname + location.hash);

/** Some sites ask for the user name alone, and for the password on the next page. */
function findUserName(controls: NamedElement[]): Element | undefined {
  const fields = controls
    .filter(({ role, element }) => role === 'textbox' && !element.closest(MARGINS))
    .map(({ element }) => element as HTMLInputElement);
  const declared = fields.find((field) => field.matches('[autocomplete~=username]'));
  if (declared && SIGN_IN.test(document.querySelector('h1')?.textContent.trim() ?? '')) return declared;
  const [field, ...others] = fields;
  if (!field || others.length > 0) return undefined;
  if (declared && !declared.defaultValue) return declared;
  const leadsToSignIn = isAtSignIn() || SIGN_IN_PATH.test(destination(field));
  return leadsToSignIn && field.matches('[type=email], [name*=user i], [name*=mail i]') ? field : undefined;
}

/**
 * A form is `certain` if it is in a modal or at a sign-in address, and otherwise `possible`. One that sets a new
 * password, or that a signed-in user sees, does not count.
 */
export function findSignInForm(controls: NamedElement[]): 'certain' | 'possible' | undefined {
  const passwords = controls.filter(({ element }) => (element as HTMLInputElement).type === 'password');
  const field = passwords[0]?.element ?? findUserName(controls);
  if (!field || passwords.length > 1 || field.matches('[autocomplete=new-password]')) return undefined;
  if (passwords.length > 0 && field.closest(':modal, [aria-modal=true]')) return 'certain';
  const signedIn = controls.some(
    ({ name, element }) => SIGN_OUT.test(name) || SIGN_OUT_PATH.test(destination(element)),
  );
  if (signedIn || field.closest(MARGINS)) return undefined;
  return isAtSignIn() ? 'certain' : 'possible';
}
