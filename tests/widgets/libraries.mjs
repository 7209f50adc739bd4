// The libraries under test, and how a user would name their controls. pages/NAME.js(x) draws each one.

export const VERSIONS = {
  '@emotion/react': '11.14.0',
  '@emotion/styled': '11.14.1',
  '@mui/material': '6.5.0',
  '@primeuix/themes': '1.2.5',
  'ag-grid-community': '36.3.0',
  antd: '5.29.3',
  codemirror: '5.65.21',
  'element-plus': '2.14.9',
  jquery: '3.8.0',
  'monaco-editor': '0.52.2',
  nouislider: '15.8.1',
  primevue: '4.4.1',
  react: '18.3.1',
  'react-dom': '18.3.1',
  'react-select': '5.10.2',
  select2: '4.0.13',
  sortablejs: '1.15.7',
  'tabulator-tables': '6.7.1',
  'tom-select': '2.6.2',
  vue: '3.5.48',
};

const NEXT_PAGE = { role: 'button', name: 'Next Page' };
const checkStar = (name) => ({ action: 'check', target: { role: 'radio', name }, checked: true });

/**
 * `kinds` names the generators that apply, each with what it must know of this library.
 * `isNew` marks a library that Proofrun's widget handling was not developed against.
 */
export const LIBRARIES = {
  antd: {
    kinds: {
      select: {},
      multi: {},
      check: {},
      text: {},
      number: {},
      slider: {},
      rating: { step: (stars) => ({ action: 'click', target: { role: 'radio', nth: stars } }) },
      code: {},
      grid: { layouts: ['whole', 'paged', 'scrolled'], next: { role: 'button', name: 'right' } },
    },
  },
  mui: {
    kinds: {
      select: {},
      multi: {},
      check: {},
      text: {},
      slider: {},
      rating: { step: (stars) => checkStar(stars === 1 ? '1 Star' : `${stars} Stars`) },
    },
  },
  'react-select': { kinds: { select: {}, multi: {} } },
  'element-plus': {
    kinds: {
      select: {},
      multi: {},
      check: {},
      number: {},
      slider: {},
      rating: { step: (stars, name) => ({ action: 'type', target: { role: 'slider', name }, text: `${stars}` }) },
      grid: { layouts: ['whole', 'paged', 'scrolled'], next: { role: 'button', name: 'Go to next page' } },
    },
  },
  select2: { kinds: { select: {}, multi: {} } },
  tabulator: { kinds: { grid: { layouts: ['whole', 'paged', 'scrolled', 'grouped'], next: NEXT_PAGE } } },
  'ag-grid': { kinds: { grid: { layouts: ['whole', 'paged', 'scrolled'], next: NEXT_PAGE } } },
  nouislider: { kinds: { slider: {} } },
  sortable: { kinds: { order: {} } },
  codemirror: { kinds: { editor: {} } },
  monaco: { kinds: { editor: {} }, workers: ['monaco-worker'] },
  primevue: {
    isNew: true,
    kinds: {
      select: {},
      multi: {},
      check: {},
      number: {},
      slider: {},
      rating: { step: (stars) => checkStar(stars === 1 ? '1 star' : `${stars} stars`) },
      code: {},
      grid: { layouts: ['whole', 'paged', 'scrolled', 'grouped'], next: NEXT_PAGE },
    },
  },
  'tom-select': { isNew: true, kinds: { select: {}, multi: {} } },
};
