// Makes the fixtures with the reference encoder, and hashes what the reference
// transcoder makes of them. See fixtures.mjs for how to run it.
import { load, random, save, set, time } from '../../codectest/testdata/fixtures.mjs';

const basis = await (await load('ktx2-encoder/dist/basis/basis_encoder.js')).default({ print() {} });
const container = await load('ktx-parse/dist/ktx-parse.modern.js');
basis.initializeBasis();

// Flat, smooth, hard-edged and noisy stripes.
function picture(width, height, { alpha, grey, flat }) {
  const pixels = new Uint8Array(4 * width * height);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const kind = flat && y < 0.8 * height ? 0 : Math.floor((4 * y) / height);
      const texel = [[200, 90, 30, 255], [5 * x, 9 * y, 128, 7 * x], (x + 2 * y) % 7 < 3 ? [250, 20, 20, 255] : [10, 60, 240, 40],
        Array.from({ length: 4 }, () => 256 * random())][kind];
      if (grey) texel.fill(texel[0], 0, 3);
      if (!alpha) texel[3] = 255;
      pixels.set(texel, 4 * (y * width + x));
    }
  return pixels;
}

function encode(width, height, options) {
  const encoder = new basis.BasisEncoder(), out = new Uint8Array(8 * width * height + 65536);
  encoder.setCreateKTX2File(true);
  encoder.setUASTC(!!options.uastc);
  encoder.setKTX2UASTCSupercompression(!!options.zstd);
  encoder.setMipGen(!!options.mips);
  encoder.setPerceptual(!options.linear);
  encoder.setKTX2AndBasisSRGBTransferFunc(!options.linear);
  if (options.uastc) encoder.setPackUASTCFlags(options.effort ?? 2), encoder.setRDOUASTC(!!options.rdo);
  else encoder.setQualityLevel(options.quality ?? 128), encoder.setETC1SCompressionLevel(options.effort ?? 1);
  encoder.setSliceSourceImage(0, picture(width, height, options), width, height, 0);
  const size = encoder.encode(out);
  encoder.delete();
  if (size == 0) throw new Error('the encoder refused');
  return out.slice(0, size);
}

function transcode(data) {
  const RGBA32 = 13, file = new basis.KTX2File(data);
  const out = new Uint8Array(file.getImageTranscodedSizeInBytes(0, 0, 0, RGBA32));
  if (!file.startTranscoding() || !file.transcodeImage(out, 0, 0, 0, RGBA32, 0, -1, -1)) throw new Error('the transcoder refused');
  file.close(), file.delete();
  return [out];
}

function add(label, data) {
  save(`${label}.ktx2`, data, transcode(data));
  time(`${label}.ktx2`, () => transcode(data));
}

// Random blocks of every UASTC mode and pattern, as no picture makes the encoder use them all.
function everyMode(repeats) {
  // A mode's code and its length, then where its pattern starts, its length, and how many there are.
  const modes = [[1, 4], [0x35, 6], [0x1d, 5, 20, 5, 30], [3, 5, 20, 4, 11], [0x13, 5, 20, 5, 30], [0x0b, 5], [0x1b, 5], [7, 5, 20, 5, 19], [0x17, 5],
    [0x0f, 5, 28, 5, 30], [2, 3], [0, 2], [6, 3], [0x1f, 5], [0x0d, 5], [5, 7], [0x15, 6, 29, 5, 30], [0x25, 6], [9, 4]];
  const blocks = [];
  for (const [code, codeBits, at = 0, patternBits = 0, patterns = 8] of modes)
    for (let i = 0; i < patterns * repeats; i++) {
      const block = Uint8Array.from({ length: 16 }, () => 256 * random());
      const put = (start, length, value) => {
        for (let bit = start; bit < start + length; bit++, value >>= 1) block[bit >> 3] = (block[bit >> 3] & ~(1 << (bit & 7))) | ((value & 1) << (bit & 7));
      };
      put(0, codeBits, code), put(at, patternBits, i % patterns);
      blocks.push(block);
    }
  const file = container.read(encode(4, 4, { uastc: true, alpha: true }));
  Object.assign(file, { pixelWidth: (4 * blocks.length) / repeats, pixelHeight: 4 * repeats });
  file.levels = [{ levelData: Buffer.concat(blocks), uncompressedByteLength: 16 * blocks.length }];
  return container.write(file);
}

function addPlain(label, vkFormat, channels) {
  const pixels = picture(5, 4, { alpha: channels == 4 }), levelData = pixels.filter((_, i) => i % 4 < channels);
  const file = Object.assign(container.createDefaultContainer(), { vkFormat, pixelWidth: 5, pixelHeight: 4, levelCount: 1 });
  file.levels = [{ levelData, uncompressedByteLength: levelData.length }];
  save(`${label}.ktx2`, container.write(file), [pixels]);
}

if (set == 'tiny') {
  add('etc1s', encode(37, 22, {}));
  add('etc1s-alpha-mips', encode(32, 32, { alpha: true, mips: true }));
  add('etc1s-grey-flat', encode(96, 64, { grey: true, flat: true }));
  add('uastc', encode(13, 18, { uastc: true }));
  add('uastc-zstd', encode(16, 16, { uastc: true, zstd: true, alpha: true, mips: true }));
  add('uastc-modes', everyMode(1));
  addPlain('rgb', container.VK_FORMAT_R8G8B8_SRGB, 3);
  addPlain('rgba', container.VK_FORMAT_R8G8B8A8_UNORM, 4);
} else if (set == 'all') {
  const kinds = { plain: {}, alpha: { alpha: true, mips: true }, grey: { grey: true, alpha: true, linear: true }, flat: { flat: true } };
  for (const [width, height] of [[1, 1], [4, 4], [5, 9], [130, 67]])
    for (const kind in kinds) {
      const addOne = (label, options) => add(`${label}-${kind}-${width}x${height}`, encode(width, height, { ...kinds[kind], ...options }));
      for (let effort = 0; effort <= 6; effort++)
        for (const quality of [1, 128, 255]) addOne(`etc1s-e${effort}-q${quality}`, { effort, quality });
      for (let effort = 0; effort <= 4; effort++)
        for (const zstd of [false, true]) addOne(`uastc-e${effort}-${zstd ? 'zstd' : 'raw'}`, { uastc: true, effort, zstd, rdo: zstd });
    }
  add('uastc-modes', everyMode(200));
} else {
  add('etc1s-2048', encode(2048, 2048, { effort: 0 }));
  add('uastc-2048', encode(2048, 2048, { uastc: true, zstd: true, effort: 0 }));
}
