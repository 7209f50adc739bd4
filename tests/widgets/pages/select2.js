import $ from 'jquery';
import addSelect2 from 'select2';
import 'select2/dist/css/select2.css';
import { nativeSelect } from './native-select.js';
import { searchRemotely, start } from './page.js';

addSelect2(window, $);

function dropdown(element, field) {
  const select = $(nativeSelect(element, field));
  async function transport({ data }, answer) {
    const found = await searchRemotely(field, data.term);
    answer({ results: found.map(({ value, label, disabled }) => ({ id: value, text: label, disabled })) });
  }
  const searches = {
    none: { minimumResultsForSearch: Infinity },
    remote: { minimumInputLength: 1, ajax: { delay: 100, transport } },
  };
  select.select2({ placeholder: '…', ...searches[field.search] });
  // The library names its box after the chosen option. Apps that care for screen readers point it at the label.
  element.querySelector('[role=combobox]').setAttribute('aria-labelledby', field.labelId);
  return () => select.val() || null;
}

start({ select: dropdown, multi: dropdown });
