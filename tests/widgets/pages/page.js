// What every page shares. A library's file gives `start` one function for each kind of widget.
// Such a function draws a field in an element, and returns a function that reads the library's own state.

export function start(kinds) {
  const { kind, fields, neighbourFirst } = JSON.parse(document.querySelector('#config').textContent);
  const readers = fields.map((field, index) => {
    const element = create('div', { className: 'field' });
    document.querySelector('#fields')[neighbourFirst ? 'prepend' : 'append'](element);
    return kinds[kind](element, { ...field, id: `field${index}`, labelId: `label${index}` });
  });
  window.readState = () => readers.map((read) => read());
}

export const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Adds the field's label and an element for the widget, and returns that element. */
export function labelled(element, { id, labelId, label }, tag = 'div') {
  element.append(create('label', { id: labelId, htmlFor: id, textContent: label }));
  return element.appendChild(create(tag));
}

export const chosenOptions = ({ options }, value) => options.filter((each) => [value].flat().includes(each.value));

/** Stands in for a server's search. It answers late, and with nothing until there is a query. */
export async function searchRemotely({ options, delay }, query) {
  await new Promise((resolve) => setTimeout(resolve, delay));
  return query ? options.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase())) : [];
}

export const COLUMN_WIDTH = 170;
export const GRID_HEIGHT = 360;
