import CodeMirror from 'codemirror';
import 'codemirror/addon/edit/closebrackets.js';
import 'codemirror/lib/codemirror.css';
import 'codemirror/mode/javascript/javascript.js';
import { labelled, start } from './page.js';

function editor(element, field) {
  const widget = CodeMirror(labelled(element, field), {
    value: field.value,
    readOnly: field.disabled,
    screenReaderLabel: field.label,
    lineNumbers: true,
    autoCloseBrackets: true,
  });
  return () => widget.getValue();
}

start({ editor });
