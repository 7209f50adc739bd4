// Makes the <select> that a plain JavaScript library takes over.
import { chosenOptions, labelled } from './page.js';

export function nativeSelect(element, field) {
  const select = Object.assign(labelled(element, field, 'select'), { id: field.id });
  select.multiple = Array.isArray(field.value);
  select.style.width = '100%';
  if (!select.multiple) select.add(new Option('', ''));
  const chosen = chosenOptions(field, field.value);
  for (const option of field.search === 'remote' ? chosen : field.options) {
    const isChosen = chosen.includes(option);
    const added = new Option(option.label, option.value, isChosen, isChosen);
    added.disabled = Boolean(option.disabled);
    select.add(added);
  }
  return select;
}
