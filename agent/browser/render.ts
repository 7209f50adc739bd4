// Turns marked-up page text into what the planner reads, and into evidence.
import { shortened } from '../contract/words.ts';
import { CONTROL_MARKS, HEADING, PLACE_MARKS, RULE } from './page/marks.ts';

const LONGEST_NAME = 600;
/** `[#`, also in wide forms or with something invisible in between. */
const LOOKS_NUMBERED = /([[［][\s\p{Cf}\p{Mn}]*)([#＃﹟])/gu;

/** Only a control's own mark may start with `[#`. */
export function unforged(text: string): string {
  return text.replace(LOOKS_NUMBERED, '$1\\$2');
}

export function controlWords({ role, name }: { role: string; name: string }): string {
  return name ? `${role} "${shortened(name, 80)}"` : role;
}

/** The marks of place stay, for paging. */
export function forPlanner(marked: string, addresses = false): string {
  // A mark of place between `[` and `#` would hide the pair until the mark is taken out.
  // oxlint-disable-next-line no-control-regex
  return unforged(marked.replace(/([[［]\s*)([\x06\x0e\x0f]+)/g, '$2$1').replaceAll(HEADING, '# ')).replace(
    CONTROL_MARKS,
    (_, number: string, role: string, name: string, state: string, href: string) =>
      `[#${number} ${role}${name && ` "${shortened(name, LONGEST_NAME)}"`}${state && ` ${shortened(state, 2 * LONGEST_NAME)}`}${addresses && href ? ` ${href}` : ''}]`,
  );
}

/** The page's own words with no numbers of ours, which could pass for a value, and then where its links go. */
export function forEvidence(marked: string): string {
  const links = new Set<string>();
  const text = marked
    .replace(CONTROL_MARKS, (_, _number: string, role: string, name: string, state: string, href: string) => {
      if (href) links.add(`${name} ${href}`.trim());
      const values = state.includes('"') ? ` (${state})` : '';
      return role === 'link' ? name + values : ` ${name}${values} `;
    })
    .replace(PLACE_MARKS, '')
    .replaceAll(HEADING, '')
    .replaceAll(`\n${RULE}`, '')
    .replace(/ {2,}/g, ' ');
  return links.size > 0 ? `${text}\n\nLinks:\n${[...links].join('\n')}` : text;
}
