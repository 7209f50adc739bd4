import { TabulatorFull } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';
import { COLUMN_WIDTH, GRID_HEIGHT, labelled, start } from './page.js';

function grid(element, field) {
  const { layout, columns, rows, pageSize, pinned } = field;
  const layouts = {
    paged: { pagination: true, paginationSize: pageSize },
    scrolled: { height: GRID_HEIGHT, renderHorizontal: pinned ? 'basic' : 'virtual' },
    grouped: { groupBy: 'country' },
  };
  const table = new TabulatorFull(labelled(element, field), {
    data: rows,
    columns: columns.map(({ key, title }, index) => ({
      field: key,
      title,
      width: COLUMN_WIDTH,
      frozen: pinned && index === 0,
      bottomCalc: layout === 'grouped' && key === 'quantity' ? 'sum' : undefined,
    })),
    ...layouts[layout],
  });
  return () => table.getDataCount();
}

start({ grid });
