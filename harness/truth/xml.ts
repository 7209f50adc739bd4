// Streams the elements of an XML file, so that a large sheet is never held whole as a tree.
import { SaxesParser } from 'saxes';

export interface XmlElement {
  /** The name has no namespace prefix, because each program chooses its own. */
  name: string;
  attributes: Record<string, string | undefined>;
  text: string;
  children: XmlElement[];
  parent?: XmlElement;
}

/** Each key is a path such as `row/c`. Its function gets each such element at its end tag, which is then dropped. */
export type Visitors = Record<string, (element: XmlElement) => void>;

export function readXml(fileName: string, bytes: Uint8Array, visitors: Visitors): void {
  const parser = new SaxesParser({ fileName, xmlns: false });
  let current: XmlElement = { name: '', attributes: {}, text: '', children: [] };
  parser.on('opentag', ({ name, attributes }) => {
    current = { name: name.slice(name.indexOf(':') + 1), attributes, text: '', children: [], parent: current };
  });
  parser.on('text', (text) => (current.text += text));
  parser.on('cdata', (text) => (current.text += text));
  parser.on('closetag', () => {
    const element = current;
    current = element.parent ?? element;
    const visit = visitors[`${current.name}/${element.name}`];
    if (visit) visit(element);
    else current.children.push(element);
  });
  parser.write(new TextDecoder().decode(bytes)).close();
}

export const child = (element: XmlElement, name: string): XmlElement | undefined =>
  element.children.find((each) => each.name === name);

export const isSet = ({ attributes }: XmlElement, name: string): boolean =>
  attributes[name] === '1' || attributes[name] === 'true';
