import 'element-plus/dist/index.css';
import { ElCheckbox, ElInputNumber, ElOption, ElPagination, ElRate, ElSelect, ElSelectV2 } from 'element-plus';
import { ElSlider, ElSwitch, ElTable, ElTableColumn, ElTableV2 } from 'element-plus';
import { h } from 'vue';
import { COLUMN_WIDTH, GRID_HEIGHT, start } from './page.js';
import { modelled } from './with-vue.js';

function dropdown(field, model, { options, search }) {
  const properties = {
    ...model,
    id: field.id,
    multiple: Array.isArray(field.value),
    filterable: field.search !== 'none',
    ...(field.search === 'remote' && { remote: true, remoteMethod: search }),
  };
  if (field.virtual) return h(ElSelectV2, { ...properties, options });
  return h(ElSelect, properties, () => options.map((option) => h(ElOption, { ...option, key: option.value })));
}

function virtualGrid({ columns, rows, pinned }) {
  return h(ElTableV2, {
    data: rows.map((row, id) => ({ ...row, id })),
    columns: columns.map(({ key, title }, index) => ({
      key,
      title,
      dataKey: key,
      width: COLUMN_WIDTH,
      fixed: pinned && index === 0 ? 'left' : undefined,
    })),
    width: 900,
    height: GRID_HEIGHT,
    fixed: true,
  });
}

/** The model is the number of the page. */
function grid(field, { modelValue: page = 1, 'onUpdate:modelValue': turnTo }) {
  const { layout, columns, rows, pageSize, pinned } = field;
  if (layout === 'scrolled') return virtualGrid(field);
  const column = ({ key, title }, index) =>
    h(ElTableColumn, { prop: key, label: title, width: COLUMN_WIDTH, fixed: pinned && index === 0 });
  const table = (data) => h(ElTable, { data }, () => columns.map(column));
  if (layout === 'whole') return table(rows);
  const pager = { layout: 'prev, pager, next', total: rows.length, pageSize, currentPage: page };
  return [
    table(rows.slice((page - 1) * pageSize, page * pageSize)),
    h(ElPagination, { ...pager, 'onUpdate:currentPage': turnTo }),
  ];
}

start({
  select: modelled(dropdown),
  multi: modelled(dropdown),
  check: modelled(({ id, look, disabled }, model) =>
    h(look === 'switch' ? ElSwitch : ElCheckbox, { ...model, id, disabled }),
  ),
  number: modelled(({ id, min, max }, model) => h(ElInputNumber, { ...model, id, min, max })),
  slider: modelled(({ label, min, max, step }, model) => h(ElSlider, { ...model, min, max, step, ariaLabel: label })),
  rating: modelled(({ label, count, disabled }, model) =>
    h(ElRate, { ...model, max: count, disabled, ariaLabel: label }),
  ),
  grid: modelled(grid),
});
