/** Short, because Pi shows the user only the last five rows of a command's output. */
export function containedNote(network: boolean, failed: boolean): string {
  const ran = `Ran contained${network ? "" : ", with no network"}: only writes in $TMPDIR were kept.`;
  const wayOut = ` If that is why it failed, resend it under a first line \`# ${network ? "uncontained" : "outside"}: <reason>\`.`;
  return `[${ran}${failed ? wayOut : ""}]`;
}

export const refusal = (why: string): string => `Plan mode refused this. ${why}`;
