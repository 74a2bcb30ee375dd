import type { Placement } from "./verdict.ts";

/** What the comment lines at the top of a command ask for. */
export interface Header extends Pick<Placement, "trial"> {
  wayOut?: "outside" | "uncontained";
  /** The rest, so that a grant is for the command, whatever reason the model gives next time. */
  body: string;
}

/** Only what both bash and PowerShell read as a comment: a lone carriage return ends the line for PowerShell. */
const LINE = /^[ \t\n]*#[ \t]*(outside|uncontained|trial|new[ \t]+trial):([^\r\n]*)(?:\r?\n|$)/i;

const FIRST_REMARK = /^[ \t\n]*#[^\r\n]*\r?\n/;

/** A trial's line counts below other comments too, or its tests would run on the unpatched project unnoticed. */
function nextLine(text: string): RegExpExecArray | undefined {
  let rest = text;
  while (!LINE.test(rest) && FIRST_REMARK.test(rest)) rest = rest.slice(FIRST_REMARK.exec(rest)?.[0].length);
  const line = LINE.exec(rest);
  return line && (rest === text || /trial/i.test(line[1] ?? "")) ? line : undefined;
}

/** A way out and a trial may come in either order. */
export function readHeader(command: string, offersTrial: boolean): Header {
  const header: Header = { body: command };
  for (let line = nextLine(command); line; line = nextLine(header.body)) {
    const word = line[1]?.toLowerCase();
    if (word === "outside" || word === "uncontained") {
      if (header.wayOut) break;
      header.wayOut = word;
    } else {
      if (header.trial || !offersTrial) break;
      header.trial = { fresh: word !== "trial", doubt: line[2]?.trim() ?? "" };
    }
    header.body = line.input.slice(line[0].length);
  }
  return { ...header, body: header.body.trim() };
}
