import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { COLUMN_WIDTH, GRID_HEIGHT, labelled, start } from './page.js';

ModuleRegistry.registerModules([AllCommunityModule]);

function grid(element, field) {
  const { layout, columns, rows, pageSize, pinned } = field;
  const host = labelled(element, field);
  if (layout !== 'whole') host.style.height = `${GRID_HEIGHT}px`;
  const layouts = {
    whole: { domLayout: 'autoHeight' },
    paged: { pagination: true, paginationPageSize: pageSize, paginationPageSizeSelector: false },
  };
  const api = createGrid(host, {
    rowData: rows,
    columnDefs: columns.map(({ key, title }, index) => ({
      field: key,
      headerName: title,
      width: COLUMN_WIDTH,
      pinned: pinned && index === 0,
    })),
    ...layouts[layout],
  });
  return () => api.getDisplayedRowCount();
}

start({ grid });
