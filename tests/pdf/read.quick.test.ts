import { expect, test } from '@playwright/test';
import * as lib from 'pdf-lib';
import { PNG } from 'pngjs';
import { pdfText } from '#agent/documents/pdf/model';
import { readPdf } from '#agent/documents/pdf/read';
import { linesOf, makePdf, parsed } from './make.ts';

const [WHITE, BLACK] = [lib.rgb(1, 1, 1), lib.rgb(0, 0, 0)];
const picture = (document, alpha) =>
  document.embedPng(
    PNG.sync.write({ width: 2, height: 2, data: Buffer.alloc(16, Buffer.from([250, 250, 250, alpha])) }),
  );

test('text that a person could not see is withheld, and text that only looks hidden is kept', async () => {
  const bytes = await makePdf(async ({ text, page, document }) => {
    const box = (y) => ({ x: 40, y: 795 - y, width: 200, height: 20 });
    const under = (operators, draw) => {
      page.pushOperators(lib.pushGraphicsState(), ...operators);
      draw();
      page.pushOperators(lib.popGraphicsState());
    };
    text('plain', 50, 30);
    text('white', 50, 60, { color: WHITE });
    text('tiny', 50, 90, { size: 1 });
    text('outside', 700, 120);
    text('clear', 50, 150, { opacity: 0.01 });
    under([lib.setTextRenderingMode(3)], () => text('unpainted', 50, 180));
    under([lib.rectangle(0, 0, 9, 9), lib.clip(), lib.endPath()], () => text('clipped', 50, 210));
    text('covered', 50, 240);
    page.drawRectangle({ ...box(240), color: WHITE });
    text('pasted over', 50, 270);
    page.drawImage(await picture(document, 255), box(270));
    text('struck by a marker', 50, 300);
    page.drawLine({ start: { x: 40, y: 503 }, end: { x: 200, y: 503 }, thickness: 14 });
    page.drawRectangle({ ...box(330), color: BLACK });
    text('black', 50, 330);
    text('reversed', 150, 330, { color: WHITE });
    text('highlighted', 50, 360);
    page.drawRectangle({ ...box(360), color: lib.rgb(1, 1, 0), blendMode: lib.BlendMode.Multiply });
    text('stamped', 50, 390);
    page.drawImage(await picture(document, 40), box(390));
    const layer = document.context.register(document.context.obj({ Type: 'OCG', Name: lib.PDFString.of('Off') }));
    document.catalog.set(lib.PDFName.of('OCProperties'), document.context.obj({ OCGs: [layer], D: { OFF: [layer] } }));
    page.node.Resources().set(lib.PDFName.of('Properties'), document.context.obj({ Off: layer }));
    page.pushOperators(lib.PDFOperator.of('BDC', [lib.PDFName.of('OC'), lib.PDFName.of('Off')]));
    text('layer', 50, 420);
    page.pushOperators(lib.endMarkedContent());
  });
  expect(pdfText(await readPdf(bytes), false)).toBe('plain\nreversed\nhighlighted\nstamped');
  expect(pdfText(await readPdf(bytes, { hiddenText: true }), false)).toContain('unpainted');
});

test('a filled form field is read, and a script is not run', async () => {
  const bytes = makePdf(({ text, page, document }) => {
    text('Name:', 50, 60);
    const field = document.getForm().createTextField('name');
    field.setText('Acme');
    field.addToPage(page, { x: 100, y: 736, width: 100, height: 14 });
    document.addJavaScript('loop', 'while (true);');
  });
  expect((await parsed(bytes)).fact('Name')).toBe('Acme');
});

test('scanned, encrypted, broken and oversized files are refused, each with its reason', async () => {
  const sound = await makePdf(linesOf([['Total', '12.00']]));
  const scan = async ({ text, page, document }) => {
    page.drawImage(await picture(document, 255), { width: 600, height: 800 });
    text('Total 12.00', 50, 60, { opacity: 0 });
  };
  const lock = ({ document: { context } }) => {
    const key = lib.PDFHexString.of('ab'.repeat(32));
    context.trailerInfo.ID = context.obj([key, key]);
    context.trailerInfo.Encrypt = context.obj({ Filter: 'Standard', V: 1, R: 2, P: -4, O: key, U: key });
  };
  const twoPages = await makePdf(linesOf([['One']]), linesOf(Array.from({ length: 30 }, (_, at) => [`Line ${at}`])));
  const secondStream = twoPages.indexOf('stream\n', twoPages.indexOf('endstream') + 10);
  const refusals = [
    [await makePdf(scan), 'it is a scan'],
    [await makePdf(lock), 'encrypted'],
    [await makePdf(() => {}), 'no text'],
    [sound.subarray(0, -40), 'damaged'],
    [Buffer.from('%PDF-1.4 nothing %%EOF'), 'damaged'],
    [Buffer.from(twoPages).fill(7, secondStream + 7, secondStream + 30), 'page 2 is damaged'],
    [Buffer.from(twoPages).fill(7, secondStream + 150, secondStream + 170), 'page 2 is damaged'],
    [Buffer.concat([sound, Buffer.alloc(20 * 2 ** 20)]), 'limit of 20 MB'],
    [await makePdf(...Array(201).fill(() => {})), '201 pages'],
  ];
  for (const [bytes, reason] of refusals) expect.soft((await readPdf(bytes)).refused, reason).toContain(reason);
});

test('a file that takes too long is refused, and the next one is read', async () => {
  const slow = await makePdf(({ page, document: { context } }) => {
    let form = context.register(context.stream('0 0 1 1 re f', { Subtype: 'Form', BBox: [0, 0, 9, 9] }));
    for (let depth = 0; depth < 12; depth++) {
      const entries = { Subtype: 'Form', BBox: [0, 0, 9, 9], Resources: { XObject: { F: form } } };
      form = context.register(context.stream('/F Do '.repeat(10), entries));
    }
    page.pushOperators(lib.drawObject(page.node.newXObject('F', form)));
  });
  expect(await readPdf(slow, { seconds: 0.3 })).toEqual({ refused: 'it takes longer than the limit of 0.3 s' });
  expect((await parsed(makePdf(linesOf([['Total', '12.00']])))).fact('Total')).toBe('12.00');
});
