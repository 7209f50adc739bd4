import { Checkbox, Input, InputNumber, Rate, Select, Slider, Switch, Table } from 'antd';
import { COLUMN_WIDTH, GRID_HEIGHT, start } from './page.js';
import { controlled, useOptions } from './with-react.jsx';

function Dropdown({ field, ...model }) {
  const [options, search] = useOptions(field);
  return (
    <Select
      {...model}
      id={field.id}
      mode={Array.isArray(field.value) ? 'multiple' : undefined}
      options={options}
      virtual={field.virtual}
      showSearch={field.search !== 'none'}
      optionFilterProp="label"
      filterOption={field.search === 'local'}
      onSearch={search}
      style={{ width: '100%' }}
    />
  );
}

function Box({ field: { id, look, disabled }, value, onChange }) {
  if (look === 'switch') return <Switch id={id} disabled={disabled} checked={value} onChange={onChange} />;
  return <Checkbox id={id} disabled={disabled} checked={value} onChange={({ target }) => onChange(target.checked)} />;
}

function Grid({ field: { layout, columns, rows, pageSize, pinned } }) {
  const isScrolled = layout === 'scrolled';
  return (
    <Table
      size="small"
      dataSource={rows.map((row, key) => ({ ...row, key }))}
      columns={columns.map(({ key, title }, index) => ({
        title,
        dataIndex: key,
        width: COLUMN_WIDTH,
        fixed: pinned && index === 0,
      }))}
      pagination={layout === 'paged' && { pageSize }}
      virtual={isScrolled}
      scroll={{ x: columns.length * COLUMN_WIDTH, y: isScrolled ? GRID_HEIGHT : undefined }}
    />
  );
}

start({
  select: controlled(Dropdown),
  multi: controlled(Dropdown),
  check: controlled(Box),
  text: controlled(({ field: { id, maxLength }, value, onChange }) => (
    <Input id={id} maxLength={maxLength} allowClear value={value} onChange={({ target }) => onChange(target.value)} />
  )),
  number: controlled(({ field: { id, min, max }, ...model }) => <InputNumber {...model} {...{ id, min, max }} />),
  slider: controlled(({ field: { label, min, max, step }, ...model }) => (
    <Slider {...model} {...{ min, max, step }} ariaLabelForHandle={label} />
  )),
  rating: controlled(({ field: { count, disabled }, ...model }) => <Rate {...model} {...{ count, disabled }} />),
  code: controlled(({ field, onChange }) => (
    <Input.OTP length={field.length} defaultValue={field.value} onInput={(digits) => onChange(digits.join(''))} />
  )),
  grid: controlled(Grid),
});
