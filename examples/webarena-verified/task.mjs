// Turns one task into a spec, and into the source of its module if it needs one.
import { convertAnswer } from './answer.mjs';
import { convertNetwork } from './network.mjs';
import { escapeRegex, isRegex, mapValues, Unsupported } from './values.mjs';

/** Seconds for the last request's response to come, after the agent has ended. */
const WITHIN = 5;

function mapText(value, change) {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((each) => mapText(each, change));
  return typeof value === 'object' && value !== null ? mapValues(value, (each) => mapText(each, change)) : value;
}

function withSites(text, sites) {
  return text.replace(/__(?!SSH_HOST__)([A-Z]+(?:_[A-Z]+)*)__/g, (_, upper) => {
    const name = upper.toLowerCase();
    if (!sites[name]) throw new Unsupported(`It needs --site ${name}=URL.`);
    return isRegex(text) ? escapeRegex(sites[name]) : sites[name];
  });
}

/** The benchmark looks only at the last request to an address, and at the last page, so one must meet both. */
function refuseRivals(behaviour) {
  const lasts = behaviour.flatMap(({ requested, endsAt }) => {
    if (endsAt) return 'the last page';
    return requested.last ? JSON.stringify([requested.method, requested.url]) : [];
  });
  if (new Set(lasts).size < lasts.length)
    throw new Unsupported('It expects two requests each to be the last, which no run can meet.');
}

function moduleSource(tabs, requests) {
  const exported = requests.length > 0 ? 'prepare, check' : 'prepare';
  return `import { hooks } from './hooks.mjs';

export const { ${exported} } = hooks(${JSON.stringify({ tabs, requests }, null, 2)});
`;
}

/** `sites` gives each site's address by its name. Throws Unsupported if no spec can check all that the task does. */
export function convertTask(original, { sites, storageState }) {
  const { intent, start_urls: urls, eval: evaluators } = original;
  const task = mapText({ intent, urls, evaluators }, (text) => withSites(text, sites));
  const named = (name) => task.evaluators.filter(({ evaluator }) => evaluator === name);
  const [responses, events] = [named('AgentResponseEvaluator'), named('NetworkEventEvaluator')];
  if (responses.length !== 1 || events.length !== evaluators.length - 1)
    throw new Unsupported('It needs one AgentResponseEvaluator, and no other but NetworkEventEvaluator.');

  const { kind, instructions, columns, expect, behaviour } = convertAnswer(responses[0]);
  const network = events.map((event) => convertNetwork(event, kind));
  const traffic = network.flatMap((each) => each.behaviour);
  refuseRivals(traffic);
  if (traffic.length > 0) expect.within = WITHIN;
  if (behaviour.length + traffic.length > 0) expect.behaviour = [...behaviour, ...traffic];

  const [url, ...tabs] = task.urls;
  const requests = network.flatMap(({ hook }) => hook ?? []);
  const module = tabs.length + requests.length > 0 ? moduleSource(tabs, requests) : undefined;
  // An agent that works in one tab can still go to these addresses.
  const openTabs = tabs.length > 0 ? [`Your open tabs: ${task.urls.join(' ')}`] : [];
  const spec = {
    id: `webarena-${original.task_id}`,
    tags: original.sites,
    module: module && `${original.task_id}.mjs`,
    serial: kind === 'MUTATE' ? 'webarena' : undefined,
    task: { goal: [task.intent, ...openTabs, instructions].join('\n\n'), url, storageState, columns },
    expect,
  };
  // In a spec, {{name}} would be a variable.
  return { spec: mapText(spec, (text) => text.replace(/\{\{[^{}]*\}\}/g, '{{$&}}')), module };
}
