import { mapValues } from "es-toolkit";
import { DruidUnavailable } from "../../src/druid/http";
import { HengeError } from "../../src/model/errors";
import { Superseded } from "../../src/service/poller/ledger";

/**
 * Runs Henge processes one call at a time. Each stops before every call to the ledger, the store or Druid, and again
 * before it hears the answer, so anything can happen between any two steps. A crash is never being resumed.
 */
export function scheduler() {
  const processes = [];
  let failure;
  const drain = () => new Promise(setImmediate);

  return {
    processes,

    spawn(more = {}) {
      const process = { parked: [], isBusy: false, ...more };
      const park = () => new Promise((resolve) => process.parked.push(resolve));
      /** The same methods, each with a stop on either side. `fault` may lose the call or its reply. */
      process.wrap = (target, fault = () => {}) =>
        mapValues(target, (method) => async (...args) => {
          await park();
          fault();
          const result = await method(...args);
          await park();
          fault();
          return result;
        });
      processes.push(process);
      return process;
    },

    crash: (process) => processes.splice(processes.indexOf(process), 1),

    start(process, work) {
      process.isBusy = true;
      work()
        .catch((error) => {
          if (![Superseded, DruidUnavailable, HengeError].some((type) => error instanceof type)) failure = error;
        })
        .finally(() => {
          process.isBusy = false;
        });
    },

    async step(process) {
      process.parked.shift()?.();
      await drain();
      if (failure) throw failure;
    },
  };
}
