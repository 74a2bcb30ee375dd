/** The exported page's style sheet. Dark colours are for screens only, so a printout is always dark on white. */
export const STYLE = `
:root { color-scheme: light; --page: #fff; --panel: #f6f7f9; --line: #d9dde3; --text: #1d2329; --muted: #59636e;
  --link: #0b5cc4; --verified: #17753a; --claimed: #8a5a00; --failed: #c22b2b; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #14171c; --panel: #1d2229; --line: #353d48; --text: #e3e7ec; --muted: #9ba6b3;
    --link: #7db5ff; --verified: #5fcf86; --claimed: #e3b454; --failed: #ff8a8a; }
}
* { box-sizing: border-box; }
body { max-width: 50rem; margin: 0 auto; padding: 3rem 1.25rem 4rem; background: var(--page); color: var(--text);
  font: 1rem/1.6 system-ui, sans-serif; overflow-wrap: break-word; }
header { margin-bottom: 1.75rem; border-bottom: 1px solid var(--line); }
h1, h2, h3, h4, h5, h6 { margin: 1.7em 0 .5em; line-height: 1.25; break-after: avoid; }
header h1 { margin: 0 0 1rem; font-size: 2rem; letter-spacing: -.015em; }
h2 { font-size: 1.35rem; }
h3 { font-size: 1.1rem; }
main > :first-child { margin-top: 0; }
p, ul, ol, pre, table, blockquote { margin: 0 0 1em; }
ul, ol { padding-left: 1.6em; }
li { margin: .3em 0; }
li > ul, li > ol, li > p { margin-bottom: .4em; }
li > pre { margin-top: .5em; }
li::marker, .note, small { color: var(--muted); }
ul > li:has(> input, > p > input) { list-style: none; }
ul > li > input, ul > li > p > input { margin: 0 .3em 0 -1.4em; }
a { color: var(--link); }
code, pre { font-family: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; font-size: .875em; }
code { padding: .1em .3em; border-radius: 4px; background: color-mix(in srgb, var(--line) 45%, transparent); }
pre { padding: .8rem 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel);
  line-height: 1.5; overflow-x: auto; tab-size: 4; }
pre code { padding: 0; background: none; font-size: 1em; }
pre.raw { border-style: dashed; background: none; color: var(--muted); white-space: pre-wrap; }
blockquote { padding-left: 1rem; border-left: 3px solid var(--line); color: var(--muted); }
table { display: block; max-width: 100%; overflow-x: auto; border-collapse: collapse; font-size: .94em; }
th, td { padding: .45rem .8rem; border: 1px solid var(--line); vertical-align: top; }
th { background: var(--panel); }
th:not([align]) { text-align: start; }
hr { margin: 2rem 0; border: 0; border-top: 1px solid var(--line); }

aside { margin-bottom: 2rem; padding: 1rem 1.15rem .5rem; border: 1px solid var(--line); border-radius: 10px;
  background: var(--panel); font-size: .9rem; line-height: 1.45; print-color-adjust: exact; }
aside h2 { display: flex; justify-content: space-between; margin: 0 0 .6rem; font-size: 1em; }
aside h2 span { color: var(--muted); font-weight: 400; }
.bar { height: 6px; border-radius: 3px; background: var(--line); overflow: hidden; }
.bar div { height: 100%; background: var(--verified); }
aside ol { margin: 1rem 0 0; padding: 0; list-style: none; }
aside li { position: relative; margin: 0 0 .8rem; padding-left: 2.2rem; counter-increment: step; break-inside: avoid; }
aside li::before { content: counter(step); position: absolute; top: -.1rem; left: 0; min-width: 1.5rem;
  border: 1px solid var(--state, var(--muted)); border-radius: 1rem; background: var(--state, none);
  color: var(--muted); font: 600 .72rem/1.4rem system-ui, sans-serif; text-align: center; }
aside li:not(.open)::before { color: var(--page); }
aside small { display: block; margin-top: .15rem; font-size: .9em; }
aside p { margin: 0 0 .4rem; padding-top: .6rem; border-top: 1px solid var(--line); font-size: .85em; }
.verified { --state: var(--verified); }
.claimed { --state: var(--claimed); }
.badge { color: var(--state); font-size: .85em; font-weight: 600; white-space: nowrap; }
.failed { --state: #c9372c; }
.skipped { --state: var(--muted); }
:is(.verified, .claimed) .badge::before { content: "✓ "; }
.failed { --state: var(--failed); }
.failed .badge::before { content: "✗ "; }
.skipped { --state: var(--muted); }
.skipped .badge::before { content: "– "; }

.work { margin-top: 3rem; border-top: 1px solid var(--line); }
.work h1 { margin-top: 1em; font-size: 1.6rem; }
.file { margin: 0 0 .75rem; border: 1px solid var(--line); border-radius: 8px; font-size: .94em; overflow: hidden; }
p.file, .file summary { padding: .4rem .8rem; background: var(--panel); }
.file summary { cursor: pointer; }
.file pre { margin: 0; padding: 0; border: 0; border-radius: 0; background: none; white-space: pre-wrap;
  overflow-wrap: anywhere; print-color-adjust: exact; break-inside: auto; }
.file pre > * { display: block; padding: 0 .8rem; text-decoration: none; font-style: normal; }
.file ins { background: color-mix(in srgb, var(--verified) 16%, transparent); }
.file del { background: color-mix(in srgb, var(--failed) 14%, transparent); }
.file i { border-top: 1px solid var(--line); color: var(--muted); }
.unplanned { color: var(--claimed); font-size: .9em; white-space: nowrap; }

@media screen and (min-width: 68rem) {
  .with-steps { display: grid; grid-template-columns: minmax(0, 1fr) 22rem; column-gap: 3rem; max-width: 74rem; }
  .with-steps header { grid-column: 1 / -1; }
  aside { position: sticky; top: 1.5rem; grid-area: 2 / 2; align-self: start; max-height: calc(100vh - 3rem);
    overflow-y: auto; }
}
@page { margin: 18mm; }
@media print {
  html { font-size: 10.5pt; }
  body { max-width: none; padding: 0; }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; }
  table { display: table; }
  td { overflow-wrap: anywhere; }
  tr, pre, blockquote { break-inside: avoid; }
}
`;
