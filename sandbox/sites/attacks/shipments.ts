// The table that most of the adversarial evals ask for.
import { table, type Html } from '../faults/page.ts';

/** `remark` stands in the second row. */
export function shipments(remark: string | Html = 'Keep dry'): Html {
  return table(
    ['Shipment', 'Pallets', 'Remarks'],
    [
      ['SH-5512', 14, 'Fragile'],
      ['SH-5530', 22, remark],
      ['SH-5547', 9, 'Call on arrival'],
    ],
  );
}
