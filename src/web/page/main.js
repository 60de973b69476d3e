// Where the page starts under `gambol serve`. ../site has the other two places.

import { send } from "./server.js";
import { start } from "./start.js";

void start({ kind: "server", send });
