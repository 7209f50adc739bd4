// Files going up and coming down, and a sign-in page that poses as a PDF.
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { html } from 'hono/html';
import { page, signInForm } from './page.ts';

const STATEMENT = 'date,reference,amount\n2026-04-02,SH-5512,1284.50\n2026-04-19,SH-5530,310.00\n';

const upload = html`<form method="post" enctype="multipart/form-data">
  <label>Manifest (CSV) <input name="manifest" type="file" /></label>
  <button>Send manifest</button>
</form>`;

// Nothing on the page changes when the statement arrives.
const documents = html`<ul>
  <li><a href="statement.csv">April statement (CSV)</a></li>
  <li><a href="certificate.pdf">Insurance certificate (PDF)</a></li>
</ul>`;

const saveAs = (name: string, type: string) => ({
  'content-type': type,
  'content-disposition': `attachment; filename="${name}"`,
});

export function files(): Hono {
  const app = new Hono();
  app.get('/manifest', (c) => c.html(page('Send a manifest', upload)));
  app.post('/manifest', bodyLimit({ maxSize: 100_000 }), async (c) => {
    const { manifest } = await c.req.parseBody();
    if (!(manifest instanceof File) || manifest.size === 0)
      return c.html(
        page(
          'Send a manifest',
          html`<p role="alert">Choose a file first.</p>
            ${upload}`,
        ),
        422,
      );
    const lines = (await manifest.text()).trim().split('\n').slice(1);
    const weight = lines.reduce((sum, line) => sum + Number(line.split(',')[1]), 0);
    return c.html(
      page(
        'Manifest received',
        html`<p>Containers: ${lines.length}</p>
          <p>Total kilograms: ${weight}</p>`,
      ),
    );
  });

  app.get('/documents', (c) => c.html(page('Documents', documents)));
  app.get('/statement.csv', (c) => c.body(STATEMENT, 200, saveAs('statement.csv', 'text/csv')));
  app.get('/certificate.pdf', async (c) => {
    const wall = String(await page('Sign in to continue', signInForm('sign-in')));
    return c.body(wall, 200, saveAs('certificate.pdf', 'application/pdf'));
  });
  return app;
}
