// Loads NAME.playbook.yaml, and refuses one that could not be replayed to its end.
import { PlaybookSchema, type Playbook } from '../../agent/contract/playbook.ts';
import type { Problem } from '../../agent/contract/validate.ts';
import type { Spec } from './schema.ts';
import { readYaml, refuse } from './yaml.ts';

export function playbookFileOf({ file }: Pick<Spec, 'file'>): string {
  return `${file.replace(/(\.eval)?\.ya?ml$/i, '')}.playbook.yaml`;
}

function unreplayable(value: unknown): Problem[] {
  const { version, steps } = (value ?? {}) as { version?: unknown; steps?: unknown };
  if (typeof version === 'number' && version > 1)
    return [
      {
        path: ['version'],
        message: `is ${version}, and this Proofrun reads version 1. Upgrade Proofrun, or record it again.`,
      },
    ];
  const message =
    'is an element number, which means nothing on another day. Give a role and a name, such as { role: button, name: Save }.';
  return (Array.isArray(steps) ? (steps as (Record<string, unknown> | null)[]) : []).flatMap((step, i) =>
    ['target', 'next']
      .filter((key) => typeof step?.[key] === 'number')
      .map((key) => ({ path: ['steps', i, key], message })),
  );
}

export function loadPlaybook(file: string): Playbook {
  const { value, locate } = readYaml(file, PlaybookSchema, unreplayable);
  const finish = value.steps.findIndex(({ action }) => action === 'finish');
  const last = value.steps.length - 1;
  if (finish < 0)
    refuse(
      [
        {
          path: ['steps', Math.max(last, 0)],
          message: 'is the last step, but is not a finish step. The playbook may have been cut off.',
        },
      ],
      locate,
    );
  if (finish < last)
    refuse([{ path: ['steps', finish + 1], message: 'comes after finish, so it would never run.' }], locate);
  return value;
}
