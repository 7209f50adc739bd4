import { Autocomplete, Checkbox, FormControlLabel, MenuItem, Rating, Slider, Switch, TextField } from '@mui/material';
import { useMemo } from 'react';
import { chosenOptions, start } from './page.js';
import { controlled, useOptions } from './with-react.jsx';

function Menu({ field, value, onChange }) {
  // The library adds the chosen options to the box's name. Naming it by the label alone lets one step fit any state.
  const select = { multiple: Array.isArray(value), SelectDisplayProps: { 'aria-labelledby': field.labelId } };
  return (
    <TextField
      select
      fullWidth
      label={field.label}
      slotProps={{ select, inputLabel: { id: field.labelId } }}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value)}
    >
      {field.options.map((option) => (
        <MenuItem key={option.value} value={option.value} disabled={option.disabled}>
          {option.label}
        </MenuItem>
      ))}
    </TextField>
  );
}

function Search({ field, value, onChange }) {
  const [options, search] = useOptions(field);
  const multiple = Array.isArray(value);
  // A new list on each render would make the library clear what was typed.
  const chosen = useMemo(() => chosenOptions(field, value), [field, value]);
  return (
    <Autocomplete
      multiple={multiple}
      options={options}
      getOptionKey={(option) => option.value}
      getOptionDisabled={(option) => Boolean(option.disabled)}
      value={multiple ? chosen : (chosen[0] ?? null)}
      onChange={(_, next) => onChange(multiple ? next.map((option) => option.value) : (next?.value ?? null))}
      onInputChange={(_, query) => search?.(query)}
      renderInput={(input) => <TextField {...input} label={field.label} />}
    />
  );
}

const Dropdown = (props) => (props.field.search === 'none' ? <Menu {...props} /> : <Search {...props} />);

function Box({ field: { label, look, disabled }, value, onChange }) {
  const Control = look === 'switch' ? Switch : Checkbox;
  const control = <Control checked={value} onChange={(_, checked) => onChange(checked)} />;
  return <FormControlLabel {...{ label, disabled, control }} />;
}

function Text({ field: { label, maxLength }, value, onChange }) {
  return (
    <TextField
      fullWidth
      label={label}
      slotProps={{ htmlInput: { maxLength } }}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

start({
  select: controlled(Dropdown, { ownLabel: true }),
  multi: controlled(Dropdown, { ownLabel: true }),
  check: controlled(Box, { ownLabel: true }),
  text: controlled(Text, { ownLabel: true }),
  slider: controlled(({ field: { labelId, min, max, step }, value, onChange }) => (
    <Slider {...{ min, max, step, value }} aria-labelledby={labelId} onChange={(_, next) => onChange(next)} />
  )),
  rating: controlled(({ field: { count, disabled }, value, onChange }) => (
    <Rating max={count} disabled={disabled} value={value} onChange={(_, next) => onChange(next)} />
  )),
});
