// Decides whether a step reads the page or the PDF that is open.
import type { OpenPdf } from '../../browser/pdf/open.ts';
import type { ActionOf } from '../../contract/action.ts';
import type { ActResult } from '../../contract/observation.ts';
import { cellText, rowSignature } from '../../extract/messages.ts';
import type { CollectHost } from '../collect-host.ts';
import { askAllFrames, askFacts } from './ask.ts';
import { PdfFrame, READ_WHOLE } from './pdf-frame.ts';

type Collect = ActionOf<'collect'>;

export function hostForPdf(host: CollectHost, pdf: OpenPdf): CollectHost {
  return { ...host, url: () => pdf.url, frames: () => Promise.resolve([new PdfFrame(pdf)]) };
}

interface Choice {
  host: CollectHost;
  /** What a recording stores, so that its replay reads the same document. */
  from?: Collect['from'];
}

const refuse = (message: string): ActResult => ({ failure: 'target', message });

/** Reads the step's table, or else its facts, and keeps nothing. Returns undefined if the document has none of it. */
async function probe(host: CollectHost, { headers, facts = {}, table, skip }: Collect): Promise<string | undefined> {
  const isMissing = (reply: object): boolean => 'kind' in reply && reply.kind === 'missing';
  if (headers) {
    const reply = await askAllFrames(host, 'rows', { source: { headers, table, skip } });
    if (isMissing(reply)) return undefined;
    return 'found' in reply ? reply.found.rows.map(rowSignature).join() : reply.problem;
  }
  const replies = await askFacts(host, Object.values(facts), table);
  if (replies.every(isMissing)) return undefined;
  return JSON.stringify(replies.map((reply) => ('found' in reply ? cellText(reply.found.shown) : null)));
}

export async function chooseDocument(host: CollectHost, action: Collect): Promise<Choice | ActResult> {
  const { from, each, like, pattern, next, scroll } = action;
  const readsNothing = !(action.headers ?? action.facts ?? action.values ?? like ?? pattern);
  if (from === 'page' || each !== undefined || readsNothing) return { host, from };
  const pdf = await host.pdf();
  if (!pdf) return from === 'pdf' ? refuse('No PDF is open. Open or download one first.') : { host };
  const onPage: Choice = { host, from: 'page' };
  const inPdf: Choice = { host: hostForPdf(host, pdf), from: 'pdf' };
  const needsPage = Boolean(like ?? pattern ?? next ?? scroll);
  // A version 1 playbook may be older than the reading of PDFs, so for it the page behind a download comes first.
  const prefersPage = host.isVersion1() && pdf.how !== 'displayed';
  if (from === 'pdf' || (pdf.how !== 'downloaded' && !prefersPage))
    return needsPage ? { failure: 'invalid', message: READ_WHOLE } : inPdf;
  if (needsPage) return onPage;
  if (!action.headers && !action.facts) return 'refused' in pdf.reading || prefersPage ? { host } : inPdf;

  const pageValues = await probe(host, action);
  if (pageValues === undefined) return inPdf;
  const pdfValues = await probe(inPdf.host, action);
  if (prefersPage || pdfValues === undefined || pdfValues === pageValues) return onPage;
  if ('refused' in pdf.reading)
    return refuse(`The downloaded PDF cannot be read: ${pdf.reading.refused}. To read the page, give \`from: page\`.`);
  return refuse('The page and the downloaded PDF both fit, and they differ. Give `from: page` or `from: pdf`.');
}
