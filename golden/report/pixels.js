"use strict";

// loadPicture gives the image to draw, and at(x, y) for a pixel's exact RGBA values.
// A canvas cannot give those: it premultiplies alpha and has eight bits. So this reads the PNG
// itself, knowing that the report's writer uses only the filters None and Up.
async function loadPicture(base64) {
  const image = new Image();
  image.src = "data:image/png;base64," + base64;
  const text = atob(base64);
  const file = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const chunks = { IDAT: [], PLTE: [], tRNS: [] };
  const view = new DataView(file.buffer);
  for (let at = 8; at < file.length; at += 12 + view.getUint32(at)) {
    chunks[text.slice(at + 4, at + 8)]?.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  const inflated = new Blob(chunks.IDAT).stream().pipeThrough(new DecompressionStream("deflate"));
  const [buffer] = await Promise.all([new Response(inflated).arrayBuffer(), image.decode()]);

  const { width, height } = image;
  const rows = new Uint8Array(buffer);
  const stride = rows.length / height;
  for (let start = stride; start < rows.length; start += stride) {
    if (rows[start] === 0) continue;
    for (let i = start + 1; i < start + stride; i++) rows[i] += rows[i - stride];
  }
  const sampleBytes = file[24] / 8;
  const pixelBytes = (stride - 1) / width;

  function at(x, y) {
    if (x < 0 || y < 0 || x >= width || y >= height) return null;
    const samples = [];
    for (let i = 0; i < pixelBytes; i += sampleBytes) {
      const offset = y * stride + 1 + x * pixelBytes + i;
      samples.push(sampleBytes === 2 ? rows[offset] * 256 + rows[offset + 1] : rows[offset]);
    }
    const [first] = samples;
    if (chunks.PLTE.length) return [...chunks.PLTE[0].subarray(3 * first, 3 * first + 3), chunks.tRNS[0]?.[first] ?? 255];
    return [first, samples[1] ?? first, samples[2] ?? first, samples[3] ?? 256 ** sampleBytes - 1];
  }
  return { image, width, height, at, white: 256 ** sampleBytes - 1 };
}
