import { bundle } from "../../tsup.base.ts";

export default bundle(["src/index.ts", "src/rows.ts", "src/extension.ts"]);
