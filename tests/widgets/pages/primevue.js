import Aura from '@primeuix/themes/aura';
import AutoComplete from 'primevue/autocomplete';
import Checkbox from 'primevue/checkbox';
import Column from 'primevue/column';
import PrimeVue from 'primevue/config';
import DataTable from 'primevue/datatable';
import InputNumber from 'primevue/inputnumber';
import InputOtp from 'primevue/inputotp';
import MultiSelect from 'primevue/multiselect';
import Rating from 'primevue/rating';
import Select from 'primevue/select';
import Slider from 'primevue/slider';
import ToggleSwitch from 'primevue/toggleswitch';
import { h } from 'vue';
import { chosenOptions, COLUMN_WIDTH, GRID_HEIGHT, start } from './page.js';
import { modelled } from './with-vue.js';

const themed = (render) => modelled(render, (app) => app.use(PrimeVue, { theme: { preset: Aura } }));

/** This component's model is the option itself, or the typed text while none is chosen. */
function autoComplete(field, { modelValue, 'onUpdate:modelValue': update }, { options, search }) {
  const multiple = Array.isArray(field.value);
  const chosen = chosenOptions(field, modelValue);
  return h(AutoComplete, {
    inputId: field.id,
    multiple,
    fluid: true,
    suggestions: options,
    optionLabel: 'label',
    optionDisabled: 'disabled',
    onComplete: ({ query }) => search(query),
    modelValue: multiple ? chosen : (chosen[0] ?? modelValue),
    'onUpdate:modelValue': (next) => update(multiple ? next.map(({ value }) => value) : (next?.value ?? next)),
  });
}

function dropdown(field, model, list) {
  if (field.search === 'remote') return autoComplete(field, model, list);
  return h(Array.isArray(field.value) ? MultiSelect : Select, {
    ...model,
    ariaLabelledby: field.labelId,
    fluid: true,
    options: list.options,
    optionLabel: 'label',
    optionValue: 'value',
    optionDisabled: 'disabled',
    filter: field.search === 'local',
    virtualScrollerOptions: field.virtual ? { itemSize: 38 } : undefined,
  });
}

function grid({ layout, columns, rows, pageSize, pinned }) {
  const layouts = {
    paged: { paginator: true, rows: pageSize },
    scrolled: { scrollHeight: `${GRID_HEIGHT}px`, virtualScrollerOptions: { itemSize: 44 } },
    grouped: { rowGroupMode: 'rowspan', groupRowsBy: 'country' },
  };
  const style = { minWidth: `${COLUMN_WIDTH}px`, height: '44px', boxSizing: 'border-box', whiteSpace: 'nowrap' };
  const column = ({ key, title }, index) =>
    h(Column, { field: key, header: title, frozen: pinned && index === 0, style });
  return h(DataTable, { value: rows, scrollable: true, ...layouts[layout] }, () => columns.map(column));
}

start({
  select: themed(dropdown),
  multi: themed(dropdown),
  check: themed(({ id, look, disabled }, model) => {
    const properties = { ...model, inputId: id, disabled };
    return look === 'switch' ? h(ToggleSwitch, properties) : h(Checkbox, { ...properties, binary: true });
  }),
  number: themed(({ id, min, max }, model) =>
    h(InputNumber, { ...model, inputId: id, min, max, locale: 'en-US', maxFractionDigits: 2 }),
  ),
  slider: themed(({ label, min, max, step }, model) => h(Slider, { ...model, min, max, step, ariaLabel: label })),
  rating: themed(({ count, disabled }, model) => h(Rating, { ...model, stars: count, disabled })),
  code: themed(({ length }, model) => h(InputOtp, { ...model, length, integerOnly: true })),
  grid: themed(grid),
});
