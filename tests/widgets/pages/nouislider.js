import { create } from 'nouislider';
import 'nouislider/dist/nouislider.css';
import { labelled, start } from './page.js';

function slider(element, field) {
  const { label, min, max, step, value } = field;
  const handleAttributes = [{ 'aria-label': label }];
  const widget = create(labelled(element, field), { start: value, step, range: { min, max }, handleAttributes });
  return () => Number(widget.get());
}

start({ slider });
