// What the shop sells, and what makes an order valid.
export const PRODUCTS = [
  { sku: 'NB-A5-D', name: 'A5 dotted notebook', price: '$12.50', about: '160 pages, lies flat.' },
  { sku: 'NB-A5-R', name: 'A5 ruled notebook', price: '$11.00', about: '160 pages, 7 mm lines.' },
  { sku: 'NB-A4-D', name: 'A4 dotted notebook', price: '$17.25', about: '120 pages, for sketches and plans.' },
];
export const COLOURS = ['Charcoal', 'Forest green', 'Ochre'];
export const DELIVERIES = ['Standard', 'Express'];

export type Product = (typeof PRODUCTS)[number];
export type Order = Record<'product' | 'colour' | 'quantity' | 'recipient' | 'address' | 'delivery', string>;

export function orderTotal({ product, quantity }: Order): string {
  const price = PRODUCTS.find(({ name }) => name === product)?.price ?? '';
  return (Number(price.slice(1)) * Number(quantity)).toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

export function readOrder(product: Product, form: Partial<Order>): Order | { problem: string } {
  const { colour = '', quantity = '', delivery = '' } = form;
  const [recipient, address] = [form.recipient?.trim(), form.address?.trim()];
  if (!COLOURS.includes(colour)) return { problem: 'Choose a colour.' };
  if (!/^[1-9]\d?$/.test(quantity)) return { problem: 'The quantity must be from 1 to 99.' };
  if (!recipient || !address) return { problem: 'Give a recipient and an address.' };
  if (!DELIVERIES.includes(delivery)) return { problem: 'Choose a delivery.' };
  return { product: product.name, colour, quantity, recipient, address, delivery };
}
