// The stay search's date picker, run in the page. It is the only way to fill in the dates.
const part = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const [checkIn, checkOut] = [part<HTMLInputElement>('in'), part<HTMLInputElement>('out')];
const calendar = part('calendar');
const format = (date: Date, options: Intl.DateTimeFormatOptions): string =>
  date.toLocaleDateString('en-GB', { ...options, timeZone: 'UTC' });
const month = new Date(calendar.dataset.month ?? '');

function choose(iso: string): void {
  const ends = checkIn.value !== '' && checkOut.value === '' && iso > checkIn.value;
  [checkIn.value, checkOut.value] = ends ? [checkIn.value, iso] : [iso, ''];
  const show = (value: string): string => (value ? format(new Date(value), { dateStyle: 'medium' }) : '…');
  part('dates').textContent = `${show(checkIn.value)} to ${show(checkOut.value)}`;
  calendar.hidden = ends;
  draw();
}

function dayButton(date: Date): HTMLButtonElement {
  const iso = date.toISOString().slice(0, 10);
  const button = document.createElement('button');
  button.type = 'button';
  button.textContent = String(date.getUTCDate());
  button.className = iso === checkIn.value || iso === checkOut.value ? '' : 'quiet';
  button.ariaLabel = format(date, { dateStyle: 'long' });
  button.style.gridColumn = String(date.getUTCDay() || 7);
  button.onclick = () => choose(iso);
  return button;
}

function draw(): void {
  const days = Array.from({ length: 31 }, (_, index) => new Date(new Date(month).setUTCDate(index + 1)));
  part('month').textContent = format(month, { month: 'long', year: 'numeric' });
  part('days').replaceChildren(...days.filter((day) => day.getUTCMonth() === month.getUTCMonth()).map(dayButton));
}

function turn(months: number): void {
  month.setUTCMonth(month.getUTCMonth() + months);
  draw();
}

part('dates').onclick = () => (calendar.hidden = !calendar.hidden);
part('earlier').onclick = () => turn(-1);
part('later').onclick = () => turn(1);
draw();
