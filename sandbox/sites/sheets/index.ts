// An online spreadsheet that saves edits with a request from script. Each sheet id has its own copy of the cells.
import { Hono } from 'hono';
import { html, raw } from 'hono/html';
import { page, table, type Html, type Site } from '../../layout.ts';
import { backOffice, Recent, Sessions } from '../../state.ts';

type Edits = Record<string, string>;

const SITE: Site = {
  name: 'Gridpad',
  home: '/sheets',
  colour: '#1a7040',
  css: 'td { padding: 4px 14px; } td input { width: 120px; text-align: right; }',
};
const BUDGET = [
  { line: 'Salaries', owner: 'People', Q2: '84000', Q3: '86500' },
  { line: 'Travel', owner: 'Sales', Q2: '6200', Q3: '5400' },
  { line: 'Travel insurance', owner: 'Finance', Q2: '480', Q3: '480' },
  { line: 'Software', owner: 'IT', Q2: '11900', Q3: '12300' },
];

const SAVE = raw(`<script>
  document.querySelector('form').onsubmit = async (event) => {
    event.preventDefault();
    const changed = [...event.target.elements].filter((cell) => cell.value !== cell.defaultValue && cell.name);
    const body = new URLSearchParams([['csrf', event.target.csrf.value], ...changed.map((cell) => [cell.name, cell.value])]);
    const response = await fetch(event.target.action, { method: 'POST', body }).catch(() => undefined);
    document.querySelector('[role=status]').textContent = response?.ok ? 'All changes saved.' : 'Not saved: the server was not reached.';
  };
</script>`);

function sheetPage(id: string, csrf: string, edits: Edits): Html {
  const rows = BUDGET.map((row, index) => {
    const cell = (quarter: 'Q2' | 'Q3', name: string): Html =>
      html`<input name="${name}" aria-label="${row.line} ${quarter}" value="${edits[name] ?? row[quarter]}" />`;
    return [row.line, row.owner, cell('Q2', `C${index + 2}`), cell('Q3', `D${index + 2}`)];
  });
  const body = html`<h1>Team budget</h1>
    <form method="post" action="/sheets/${encodeURIComponent(id)}/cells">
      <input type="hidden" name="csrf" value="${csrf}" />
      ${table(['Line', 'Owner', 'Q2', 'Q3'], rows, 2)}
      <p><button>Save changes</button> <span role="status"></span></p>
    </form>
    ${SAVE}`;
  return page(SITE, 'Team budget', body);
}

export function sheets(): Hono {
  const app = new Hono();
  const sessions = new Sessions<object>('/sheets');
  const edits = new Recent<Edits>();

  app.get('/', (c) => c.redirect('/sheets/demo'));

  app.get('/:id', (c) => {
    const { id } = c.req.param();
    const { csrf } = sessions.of(c) ?? sessions.start(c, {});
    return c.html(sheetPage(id, csrf, edits.get(id) ?? {}));
  });

  app.post('/:id/cells', async (c) => {
    if (!(await sessions.posting(c))) return c.json({ error: 'This page has expired.' }, 403);
    const { id } = c.req.param();
    const cells = [...new URLSearchParams(await c.req.text())].filter(([name]) => /^[CD][2-5]$/.test(name));
    edits.set(id, { ...edits.get(id), ...Object.fromEntries(cells) });
    return c.json({ saved: cells.length });
  });

  app.get('/back-office/edits', backOffice, (c) => c.json(edits.get(c.req.query('sheet') ?? '') ?? {}));
  return app;
}
