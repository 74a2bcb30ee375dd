import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { convertToPng } from "@earendil-works/pi-coding-agent";
import { getNativeClipboard } from "@earendil-works/pi-tui";

/** What Pi's prompt takes from the clipboard: the paths of copied files, the path of an image that it saves, or text. */
export async function clipboardAsText(): Promise<string> {
  const clipboard = getNativeClipboard();
  const files = await clipboard?.getFilePaths?.();
  if (files?.length) return files.join("\n");
  const image = await clipboard?.getImage();
  if (image?.length) {
    const png = await convertToPng(Buffer.from(image).toString("base64"), "application/octet-stream");
    if (!png) throw new Error("The clipboard's image cannot be read. Save it, and paste its path.");
    const file = join(tmpdir(), `pi-clipboard-${randomUUID()}.png`);
    await writeFile(file, png.data, { encoding: "base64", mode: 0o600 });
    return `${file} `;
  }
  const text = await clipboard?.getText();
  if (text) return text;
  throw new Error(
    text === undefined ? "No clipboard here. Use the terminal's paste, or a file's path." : "The clipboard is empty.",
  );
}
