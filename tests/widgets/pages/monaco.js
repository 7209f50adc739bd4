import 'monaco-editor/esm/vs/basic-languages/javascript/javascript.contribution.js';
import { editor as monaco } from 'monaco-editor/esm/vs/editor/edcore.main.js';
import { labelled, start } from './page.js';

const workerUrl = new URL('monaco-worker.js', document.currentScript.src);
window.MonacoEnvironment = { getWorker: () => new Worker(workerUrl) };

function editor(element, field) {
  const host = labelled(element, field);
  host.style.height = '300px';
  const { value, label, disabled } = field;
  const widget = monaco.create(host, { value, ariaLabel: label, readOnly: disabled, language: 'javascript' });
  return () => widget.getValue();
}

start({ editor });
