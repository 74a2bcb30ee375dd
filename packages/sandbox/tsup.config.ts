import { bundle } from "../../tsup.base.ts";

// tsup would bundle an optional dependency, and this one looks for files beside its own.
export default { ...bundle(["src/index.ts", "src/extension.ts"]), external: ["@anthropic-ai/sandbox-runtime"] };
