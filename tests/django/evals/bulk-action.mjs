import { addOrders, hasOrders } from './api.mjs';

export const setup = (trial) => addOrders(trial, [{ suffix: '-a' }, { suffix: '-b' }, { suffix: '-c' }]);
export const check = (trial) =>
  hasOrders(trial, [{ suffix: '-a', shipped: true }, { suffix: '-b' }, { suffix: '-c', shipped: true }]);
