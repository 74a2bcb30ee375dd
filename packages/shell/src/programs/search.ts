import { harmless, type Programs, reads } from "./spec.ts";

export const SEARCH: Programs = {
  "grep egrep fgrep": { ...harmless, examples: { 'grep -rn "$x" *.ts': "read" } },
  rg: {
    options: {
      [`-a -b -c -F -H -h -I -i -L -l -N -n -o -P -p -q -S -s -U -u -V -v -w -x -z -0 -. --files --hidden --no-ignore
        --line-number --ignore-case --fixed-strings --files-with-matches --count --no-heading --json --multiline`]:
        "flag",
      [`-A -B -C -d -E -e -f -g -j -M -m -r -T -t --regexp --file --glob --iglob --type --type-not --type-add --replace
        --context --after-context --before-context --max-count --max-depth --max-columns --color --sort --pre-glob`]:
        "text",
      "--pre --hostname-bin": "run",
    },
    otherOptions: "flag",
    examples: { "rg -n --pretty foo src/*.ts": "read", "rg -e -- --pre ./x": "run", 'rg -e "$x" -- "$f"': "read" },
  },
  ag: {
    options: { "-i -l -n -s -S -w -Q": "flag", "-G -g --ignore": "text", "--pager": "run" },
    otherOptions: "flag",
    examples: { "ag --ts foo": "read", "ag --pager ./x foo": "run" },
  },
  ack: {
    ...reads("-c -f -g -h -H -i -l -L -n -o -Q -r -v -w --nocolor --nogroup", "-m -t --type --ignore-dir", {
      "-A -B -C": "optional",
      "--pager --ackrc --output": "run",
    }),
    examples: { "ack -i foo": "read", "ack --pager=./x foo": "run" },
  },
  "fd fdfind": {
    options: {
      "-a -F -g -H -I -i -L -l -p -s -u -0 --hidden --no-ignore --glob": "flag",
      "-c -d -E -e -j -o -S -t --extension --exclude --type --max-depth": "text",
      "-x -X --exec --exec-batch": "run",
    },
    otherOptions: "flag",
    examples: { "fd -tx -e ts . src": "read", "fd -HX ./x": "run" },
  },
  tree: {
    // tree takes an option's value from the next word even in mid-cluster, so no value is trusted to shield a letter.
    options: { "-o": "write", "-R": "change" },
    otherOptions: "flag",
    examples: { "tree -L 2 -I out": "read", "tree -Lo 1 out": "write", "tree -R -L 1": "write" },
  },
  "locate mdfind": { ...harmless, examples: { "locate -i readme": "read" } },
  "tokei scc cloc": {
    ...reads("--by-file --files --hidden --quiet", "--exclude --exclude-dir --include-lang --sort"),
    examples: { "cloc --exclude-dir=dist .": "read", "cloc --out=x .": "run" },
  },
};
