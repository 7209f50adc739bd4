// Draws a controlled React component. Its state is whatever the library last passed to `onChange`.
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { chosenOptions, labelled, searchRemotely } from './page.js';

export function controlled(Widget, { ownLabel = false } = {}) {
  return (element, field) => {
    let current;
    function Field() {
      const [value, setValue] = useState(field.value);
      current = value;
      return <Widget field={field} value={value} onChange={setValue} />;
    }
    const root = createRoot(ownLabel ? element : labelled(element, field));
    flushSync(() => root.render(<Field />));
    return () => current;
  };
}

/** Returns the options to show, and a function to call with what the user typed. */
export function useOptions(field) {
  const [found, setFound] = useState(chosenOptions(field, field.value));
  if (field.search !== 'remote') return [field.options, undefined];
  return [found, (query) => searchRemotely(field, query).then(setFound)];
}
