import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.default.css';
import { nativeSelect } from './native-select.js';
import { searchRemotely, start } from './page.js';

function dropdown(element, field) {
  const select = nativeSelect(element, field);
  const searches = {
    none: { controlInput: null, maxOptions: null },
    remote: { load: (query, answer) => searchRemotely(field, query).then((found) => answer(structuredClone(found))) },
  };
  const widget = new TomSelect(select, {
    labelField: 'label',
    searchField: ['label'],
    plugins: select.multiple ? ['remove_button'] : [],
    ...searches[field.search],
  });
  return () => widget.getValue() || null;
}

start({ select: dropdown, multi: dropdown });
