import { destination, pino } from "pino";
import { HengeError } from "../model/errors";
import type { Whereabouts } from "../service/db/database";
import { openHenge } from "../service/henge";
import { addFirstAdmin, type Credentials, newUser } from "../service/people/add-user";
import { openPages } from "./pages";
import { type Address, listen } from "./server";

/** Standard output is for results. */
const logger = () => pino({ level: process.env.HENGE_LOG_LEVEL ?? "info", base: undefined }, destination(2));

export async function init(whereabouts: Whereabouts, email: string): Promise<Credentials> {
  const problem = newUser.shape.email.safeParse(email).error?.issues[0];
  if (problem) throw new HengeError("invalid", problem.message);
  const henge = await openHenge(whereabouts, logger());
  return addFirstAdmin(henge.db, email).finally(henge.close);
}

/** The API, the pages and the poller, in this process. */
export async function serve(whereabouts: Whereabouts, address: Address) {
  const henge = await openHenge(whereabouts, logger());
  try {
    if ((await henge.db.user.count()) === 0) {
      throw new HengeError(
        "conflict",
        `Nobody can sign in yet. First run: henge init --data-dir ${whereabouts.dataDir} --admin EMAIL`,
      );
    }
    const server = await listen(henge, address, await openPages());
    await henge.poller.start();
    return { url: server.url, close: () => server.close().then(henge.close) };
  } catch (error) {
    await henge.close();
    throw error;
  }
}
