// Decodes an asset's images, and has C convert those that three.js's materials cannot take as they are.
import type { DrawnMaterial } from "../drawing.js";
import { checked, heap, lending } from "../runtime.js";

const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: "none", colorSpaceConversion: "none" };

export const bitmapOf = (pixels: ImageData): Promise<ImageBitmap> => createImageBitmap(pixels, AS_STORED);

/** TGA has no signature, so it is what is tried once the browser has refused. */
export async function decode(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap | null> {
  try {
    return await createImageBitmap(new Blob([bytes]), AS_STORED);
  } catch {
    return decodeTga(bytes).catch(() => null);
  }
}

async function decodeTga(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap> {
  const { TGALoader } = await import("three/addons/loaders/TGALoader.js");
  const tga = new TGALoader().parse(bytes.buffer) as unknown as { data: Uint8Array; width: number; height: number };
  return bitmapOf(new ImageData(new Uint8ClampedArray(tga.data), tga.width, tga.height));
}

/** With no image, it is one white pixel. */
function pixelsOf(image: ImageBitmap | null): ImageData {
  if (!image) return new ImageData(new Uint8ClampedArray(4).fill(255), 1, 1);
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

function convert(how: "web_image_to_opacity" | "web_image_to_normals", of: DrawnMaterial, pixels: ImageData): number {
  return lending((lend, module) => {
    const rgba = lend(pixels.data);
    const result = module[how](of.address, rgba, pixels.width, pixels.height);
    pixels.data.set(heap.bytes.subarray(rgba, rgba + pixels.data.length));
    return result;
  });
}

/** In the order of `spread` in libskel/common/pixels.h. */
const COVERAGES = ["opaque", "cutOut", "blended"] as const;

/** The material's opacity at each pixel of the image that decides it. */
export function opacityOf(material: DrawnMaterial, image: ImageBitmap | null) {
  const pixels = pixelsOf(image);
  return { coverage: COVERAGES[convert("web_image_to_opacity", material, pixels)], pixels };
}

export function normalsOf(material: DrawnMaterial, image: ImageBitmap): Promise<ImageBitmap> {
  const pixels = pixelsOf(image);
  checked(convert("web_image_to_normals", material, pixels));
  return bitmapOf(pixels);
}
