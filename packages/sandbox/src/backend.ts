import type { Area } from "./layout.ts";

/** An overlay whose writes go to disk. */
export interface Layer {
  /** The directory that it covers. */
  path: string;
  area: Area;
  /** Takes the writes. A removed file is a character device there. */
  upper: string;
  /** The kernel's own, on the file system of `upper`. */
  work: string;
  /** Earlier writes, which are seen and stay as they are. */
  below?: string;
  /** No overlay could be mounted: `upper` stands in for the directory, and hides what is in it. */
  isBare?: boolean;
}

/** `ContainOptions` after checking, with real paths. */
export interface Request {
  cwd: string;
  scratch: string;
  network: boolean;
  /** The program to contain. It reads the command from standard input. */
  launcher: readonly string[];
  /** Without this, overlays keep their writes in memory. */
  disk?: {
    /** The folder that holds the layers. The command does not see it. */
    store: string;
    /** Gets the id of the sandbox's first process, as JSON. */
    infoFile: string;
    /** Must hold `Launch.filter` by the time that the command starts. */
    filterFile: string;
    emptyFolder: string;
    /** The folders in /tmp that earlier commands made. */
    kept?: readonly string[];
    layerOf(path: string, area: Area): Layer | undefined;
  };
  /** Entries of /tmp to leave writable, where /tmp has no overlay and the system can allow a name that is still free. */
  temporary?: readonly string[];
}

export interface Launch {
  /** The bash text that replaces the shell with the contained launcher. */
  line: string;
  /** The system call filter, if there is one. */
  filter?: Buffer;
  /** Their folders must exist by then. */
  layers: Layer[];
  /** Whether the command can use Unix sockets of its own. */
  ownSockets: boolean;
}

/** One way to contain a program. */
export type Backend = (request: Request) => Promise<Launch>;
