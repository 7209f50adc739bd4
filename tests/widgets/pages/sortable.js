import Sortable from 'sortablejs';
import { create, labelled, start } from './page.js';

function order(element, field) {
  const { value, nativeDrag, animation, disabled } = field;
  const list = labelled(element, field, 'ul');
  for (const label of value) {
    const item = create('li', { textContent: label, style: 'padding: 10px; border: 1px solid #ccc; cursor: move' });
    item.dataset.id = label;
    list.append(item);
  }
  const widget = Sortable.create(list, { forceFallback: !nativeDrag, animation, disabled });
  return () => widget.toArray();
}

start({ order });
