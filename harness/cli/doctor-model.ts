// Tries a model for `proofrun doctor --model`: two turns with a trial's own prompt and tools, the second with a picture.
import { randomInt } from 'node:crypto';
import { PNG } from 'pngjs';
import type { Plan, Planner, Turn } from '../../agent/contract/agent.ts';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import type { PicturePart } from '../../agent/contract/part.ts';
import type { Task } from '../../agent/contract/task.ts';
import { chooseModel } from '../../agent/model/choice.ts';
import type { ModelSettings } from '../../agent/model/client.ts';
import { PictureError, VISION_REMEDY } from '../../agent/model/errors.ts';
import { modelPlanner } from '../../agent/planners/index.ts';

export interface Finding {
  outcome: 'pass' | 'warn' | 'fail';
  message: string;
}

/** Runs one check and reports it. Returns false if it failed. */
type Check = (name: string, run: () => Promise<Finding>) => Promise<boolean>;

const ANSWER_SECONDS = 120;
const PICTURE_SIDE = 128;
const COLOURS = { red: '#ff0000', green: '#00a000', blue: '#0000ff', yellow: '#ffff00' };
const QUESTION = 'Call finish now. In summary, name the colour that fills the picture.';
/** The columns bring in every tool, and the short time limit keeps retries short. */
const TASK: Task = {
  goal: 'This is a test of the set-up. Scroll down once, and then do as the operator says.',
  columns: { item: 'text' },
  limits: { seconds: 20 },
};

function plainPicture(hex: string): PicturePart {
  const png = new PNG({ width: PICTURE_SIDE, height: PICTURE_SIDE });
  png.data.fill(Buffer.from(`${hex.slice(1)}ff`, 'hex'));
  const base64 = PNG.sync.write(png).toString('base64');
  return { type: 'picture', mediaType: 'image/png', base64, width: png.width, height: png.height };
}

async function ask(planner: Planner, turn: Partial<Turn>): Promise<Plan> {
  const observation = { url: 'about:blank', title: 'Test', text: 'A test page.', fingerprint: '', notices: [] };
  const signal = AbortSignal.timeout(ANSWER_SECONDS * 1000);
  try {
    return await planner.next({ step: 1, stepsLeft: 9, observation, messages: [], rowCount: 0, ...turn }, signal);
  } catch (error) {
    throw signal.aborted ? new HarnessError(`No answer came in ${ANSWER_SECONDS} s. Check the server's load.`) : error;
  }
}

async function checkCall(planner: Planner, model: string): Promise<Finding> {
  const plan = await ask(planner, {});
  if ('invalid' in plan)
    throw new HarnessError(
      `${model} answered, but made no usable tool call. Choose a model that calls tools (llama-server needs --jinja). It would be told: ${plan.invalid}`,
    );
  const { action, usage } = plan;
  if (action.action === 'finish' && action.reason === 'refused')
    throw new HarnessError(`${model} refused a harmless request. Check the provider's filters. ${action.summary}`);
  const cost = typeof usage?.usd === 'number' ? `$${usage.usd.toFixed(4)}` : 'an unknown cost (see PROOFRUN_PRICES)';
  return { outcome: 'pass', message: `${model} called ${action.action} in ${usage?.ms} ms, for ${cost}` };
}

async function checkPicture(planner: Planner, { model, vision }: ModelSettings): Promise<Finding> {
  const turn = { step: 2, result: { message: 'Done.' } };
  if (vision === 'off') {
    // The second turn is still sent, because it shows that the server takes its own first turn back.
    await ask(planner, { ...turn, messages: ['Call finish now.'] });
    return { outcome: 'pass', message: 'None was sent, because vision is off' };
  }
  const [colour, hex] = Object.entries(COLOURS)[randomInt(Object.keys(COLOURS).length)] as [string, string];
  let plan: Plan;
  try {
    plan = await ask(planner, { ...turn, messages: [QUESTION], pictures: [plainPicture(hex)] });
  } catch (error) {
    // Some providers' models are sent no pictures unless the user asks, so they need not take them.
    const isOptional = error instanceof PictureError && !vision && chooseModel(model).provider.oftenTextOnly;
    return { outcome: isOptional ? 'warn' : 'fail', message: errorMessage(error) };
  }
  const said = JSON.stringify('action' in plan ? plan.action : plan.invalid);
  if (new RegExp(`\\b${colour}\\b`, 'i').test(said))
    return { outcome: 'pass', message: `It saw that one was ${colour}` };
  const message = `The server took a ${colour} picture, but the model did not name its colour. ${VISION_REMEDY}`;
  return { outcome: 'warn', message };
}

export async function checkModel(settings: ModelSettings, check: Check): Promise<void> {
  const planner = modelPlanner(settings, TASK);
  if (await check('model', () => checkCall(planner, settings.model)))
    await check('picture', () => checkPicture(planner, settings));
}
