import type { Parse } from "../parser.ts";
import { type Site, unproven } from "../site.ts";

export function judgePowerShell(source: string, site: Site, _parse: Parse): void {
  unproven(site, { start: 0, end: source.length }, "PowerShell is not proven");
}
