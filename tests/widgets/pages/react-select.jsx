import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import { chosenOptions, searchRemotely, start } from './page.js';
import { controlled } from './with-react.jsx';

function Dropdown({ field, value, onChange }) {
  const isMulti = Array.isArray(value);
  const shared = {
    inputId: field.id,
    isMulti,
    isOptionDisabled: (option) => Boolean(option.disabled),
    value: chosenOptions(field, value),
    onChange: (next) => onChange(isMulti ? next.map((option) => option.value) : (next?.value ?? null)),
  };
  if (field.search === 'remote')
    return <AsyncSelect {...shared} loadOptions={(query) => searchRemotely(field, query)} />;
  return <Select {...shared} options={field.options} isSearchable={field.search === 'local'} />;
}

start({ select: controlled(Dropdown), multi: controlled(Dropdown) });
