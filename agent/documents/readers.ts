// Reads a trial's saved artifacts as documents. To support another format, add a reader to READERS.
import type { Artifact } from '../contract/result.ts';
import { textDocument, type Document } from './document.ts';
import { parseEvidence } from './render.ts';

interface DocumentReader {
  kind: Artifact['kind'];
  mediaType: RegExp;
  /** Returns undefined if the bytes turn out not to be in the reader's format. */
  read(bytes: Uint8Array): Document | undefined;
}

const savedPage: DocumentReader = {
  kind: 'page-text',
  mediaType: /^/,
  read(bytes) {
    const { text, links } = parseEvidence(new TextDecoder().decode(bytes));
    return textDocument(text, links);
  },
};

/** Text files come under many media types, so this reader tries all but those that are known to be binary. */
const textFile: DocumentReader = {
  kind: 'download',
  mediaType: /^(?!.*(pdf|image|zip))/,
  read(bytes) {
    const isBinary = bytes.subarray(0, 4096).includes(0);
    return isBinary ? undefined : { ...textDocument(new TextDecoder().decode(bytes)), delimited: true };
  },
};

/** An artifact goes to the first reader that matches its kind and its media type. */
const READERS = [savedPage, textFile];

export function findReader({ kind, mediaType }: Artifact): DocumentReader | undefined {
  return READERS.find((reader) => reader.kind === kind && reader.mediaType.test(mediaType));
}
