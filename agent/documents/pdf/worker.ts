// Parses PDFs in a worker thread, which can be stopped if a file takes too long. No script in a PDF is ever run.
import { parentPort } from 'node:worker_threads';
import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { errorMessage } from '../../contract/errors.ts';
import { Drawing, type Picture, type Resources, type Shape } from './drawing.ts';
import { IDENTITY, rectangle, type Matrix } from './geometry.ts';
import { findRules, layOutText } from './lines.ts';
import type { PdfPage, PdfReading, PdfRequest } from './model.ts';
import { visibilityTest } from './visible.ts';

type Source = Awaited<ReturnType<typeof getDocumentProxy>>;
type SourcePage = Awaited<ReturnType<Source['getPage']>>;

const MAX_PAGES = 200;
/** A file that starts with this many pictures is taken to be a scan, and the rest is not decoded. */
const SCAN_PAGES = 3;
/** A scan may carry this many characters of real text, such as a stamp or a page number. */
const MAX_STAMP_LENGTH = 80;

// PDF.js needs this for every font, and Node 20 lacks it. The change is seen only in this thread.
Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
  value(this: ArrayBuffer, length: number) {
    return this.slice(0, length);
  },
});

const { OPS } = await getResolvedPDFJS();
const OPERATORS = new Map(Object.entries(OPS).map(([name, code]) => [code, name]));

/**
 * PDF.js reads past damage, such as a stream that will not unpack, and reports that only by a warning.
 * Its option `stopAtErrors` is no help, because it ends a page's operators early and says nothing.
 */
let damage: string | undefined;
console.warn = (message: string) => {
  if (/Invalid stream|Unknown command|Skipping command|Unterminated|ignoring|Error/.test(message))
    damage ??= message.replace(/^Warning: /, '');
};

async function draw(page: SourcePage, isLayerShown: Resources['isLayerShown']): Promise<Drawing> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const operators = fnArray.map((code, at) => ({
    name: OPERATORS.get(code),
    args: (argsArray[at] ?? []) as unknown[],
  }));
  const storeOf = (id: string) => (id.startsWith('g_') ? page.commonObjs : page.objs);
  const needed = operators.flatMap(({ name, args }) => (name === 'dependency' ? (args as string[]) : []));
  await Promise.all(needed.map((id) => new Promise((resolve) => storeOf(id).get(id, resolve))));

  const { transform, width, height } = page.getViewport({ scale: 1 });
  const drawing = new Drawing(transform as Matrix, rectangle(IDENTITY, [0, 0, width, height]), {
    font: (id) => page.commonObjs.get(id) as ReturnType<Resources['font']>,
    picture: (id) => storeOf(id).get(id) as Picture | undefined,
    isLayerShown,
  });
  const handlers = drawing as unknown as Record<string, ((...args: unknown[]) => void) | undefined>;
  for (const { name = '', args } of operators) {
    if (name === 'constructPath') handlers[name]?.(OPERATORS.get(args[0] as number), args[1]);
    else handlers[name]?.(...args);
  }
  return drawing;
}

const sizeOf = ({ area }: Shape): number => (area.right - area.left) * (area.bottom - area.top);

function readPage(page: SourcePage, { glyphs, shapes }: Drawing, hiddenText: boolean): PdfPage {
  const { width, height } = page.getViewport({ scale: 1 });
  const visible = glyphs.filter(visibilityTest(shapes));
  const pictured = shapes.filter(({ isPicture }) => isPicture).reduce((sum, shape) => sum + sizeOf(shape), 0);
  const isPicture = pictured > (width * height) / 2 && visible.length <= MAX_STAMP_LENGTH;
  // The hidden text of a scan is a program's guess at it, so it is never read.
  const kept = hiddenText && !isPicture ? glyphs : visible;
  const printed = (all: typeof glyphs): number => all.filter(({ text }) => text.trim()).length;
  const rules = findRules(shapes);
  const withheld = printed(glyphs) - printed(kept);
  return { height, ...rules, ...layOutText(kept, rules, page.pageNumber), isPicture, withheld };
}

async function readPages(source: Source, hiddenText: boolean): Promise<PdfReading> {
  if (source.numPages > MAX_PAGES) return { refused: `it has ${source.numPages} pages, and the limit is ${MAX_PAGES}` };
  const layers = await source.getOptionalContentConfig();
  const pages: PdfPage[] = [];
  for (let number = 1; number <= source.numPages; number++) {
    const page = await source.getPage(number);
    pages.push(readPage(page, await draw(page, (layer) => Boolean(layers.isVisible(layer))), hiddenText));
    page.cleanup();
    if (damage) return { refused: `page ${number} is damaged (${damage})` };
    if (number === Math.min(SCAN_PAGES, source.numPages) && pages.every(({ isPicture }) => isPicture))
      return { refused: 'it is a scan: its pages are pictures, and not text' };
  }
  const hasText = pages.some(({ lines, turned }) => lines.length + turned.length > 0);
  return hasText ? { pages } : { refused: 'it has no text that a person could see. It may be a scan or a drawing' };
}

async function parse({ bytes, hiddenText }: PdfRequest): Promise<PdfReading> {
  let source: Source | undefined;
  try {
    source = await getDocumentProxy(bytes, { isEvalSupported: false, enableXfa: false });
    damage = undefined;
    return await readPages(source, hiddenText);
  } catch (error) {
    const isLocked = error instanceof Error && error.name === 'PasswordException';
    return { refused: isLocked ? 'it is encrypted, and needs a password' : `it is damaged (${errorMessage(error)})` };
  } finally {
    await source?.destroy();
  }
}

// oxlint-disable-next-line require-post-message-target-origin
parentPort?.on('message', (request: PdfRequest) => void parse(request).then((reply) => parentPort?.postMessage(reply)));
