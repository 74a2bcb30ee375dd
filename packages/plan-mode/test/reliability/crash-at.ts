import { existsSync, rmSync } from "node:fs";

/** Ends its own Pi with SIGKILL at the event that CRASH_AT names, once the file CRASH_ARMED exists. */
export default function crashAt(pi) {
  const { CRASH_AT: point, CRASH_ARMED: armed } = process.env;
  const crash = () => {
    if (!existsSync(armed)) return;
    rmSync(armed);
    process.kill(process.pid, "SIGKILL");
  };
  if (point.includes(":")) pi.events.on(point, crash);
  else pi.on(point, crash);
}
