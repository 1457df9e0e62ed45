// Makes the fixtures with the reference encoder, and hashes what the reference
// decoder makes of them. See fixtures.mjs for how to run it.
import { load, random, save, set, time, torus } from '../../../../internal/codectest/testdata/fixtures.mjs';

const { MeshoptEncoder: encoder, MeshoptDecoder: decoder } = await load('meshoptimizer/index.js');
await encoder.ready, await decoder.ready;

const bytes = (a) => new Uint8Array(a.buffer, a.byteOffset, a.byteLength);

function add(label, mode, filter, source, stride, version = 0, level = 2) {
  const count = source.byteLength / stride;
  const data = mode == 'ATTRIBUTES'
    ? encoder.encodeVertexBufferLevel(bytes(source), count, stride, level, version)
    : encoder.encodeGltfBuffer(bytes(source), count, stride, mode);
  const name = `${mode}-${filter}-${count}-${stride}-${label}.bin`;
  const decode = () => {
    const out = new Uint8Array(count * stride);
    decoder.decodeGltfBuffer(out, count, stride, data, mode, filter);
    return [out];
  };
  save(name, data, decode());
  time(name, decode);
}

// Channels that suit byte, 16-bit and XOR deltas in turn, with noise of every width.
function channels(count, stride) {
  const view = new DataView(new ArrayBuffer(count * stride));
  for (let i = 0; i < count; i++)
    for (let c = 0; c < stride / 4; c++) {
      const at = i * stride + 4 * c, noise = () => random() ** 3 * (1 << ((i >> 4) + c) % 9);
      if (c % 3 == 0) [noise(), random() * 256, 7, i >> 3].forEach((v, k) => view.setUint8(at + k, v));
      if (c % 3 == 1) [250 + noise(), i * 90].forEach((v, k) => view.setUint16(at + 2 * k, v, true));
      if (c % 3 == 2) view.setUint32(at, (random() * 256) << 13, true);
    }
  return view;
}

function vectors(count, make) {
  return Float32Array.from(Array.from({ length: count }, make).flat());
}

function unit(n) {
  const v = Array.from({ length: n }, () => random() * 2 - 1), length = Math.hypot(...v);
  return v.map((x) => x / length);
}

function filters(count, widths) {
  for (const bits of widths) {
    const stride = bits > 8 ? 8 : 4, addFiltered = (filter, data, size) => add(`${bits}bit`, 'ATTRIBUTES', filter, data, size, bits & 1);
    addFiltered('OCTAHEDRAL', encoder.encodeFilterOct(vectors(count, () => [...unit(3), -1]), count, stride, bits), stride);
    addFiltered('COLOR', encoder.encodeFilterColor(vectors(4 * count, random), count, stride, bits), stride);
    addFiltered('QUATERNION', encoder.encodeFilterQuat(vectors(count, () => unit(4)), count, 8, bits), 8);
    addFiltered('EXPONENTIAL', encoder.encodeFilterExp(vectors(count, () => unit(3).map((x) => x * 10 ** (8 * random() - 4))), count, 12, bits), 12);
  }
}

function indices(size) {
  const plain = torus(size, size).indices, ordered = plain.slice();
  encoder.reorderMesh(ordered, true, false);
  const scattered = Array.from({ length: 30 }, () => random() * 60000);
  // The repeat makes the encoder restart its vertex count.
  const all = [...ordered, ...ordered, ...plain, ...scattered];
  for (const mode of ['TRIANGLES', 'INDICES']) {
    add('torus', mode, 'NONE', Uint16Array.from(all), 2);
    add('torus', mode, 'NONE', Uint32Array.from([...all, 1e9, 5, 7e7]), 4);
  }
}

// The four views that gltfpack makes of a mesh, for both versions of the codec.
function large() {
  const mesh = torus(1000, 500), count = mesh.positions.length / 3;
  const [remap] = encoder.reorderMesh(mesh.indices, true, false);
  const positions = new Uint16Array(4 * count), normals = new Float32Array(4 * count), uvs = new Uint16Array(2 * count);
  remap.forEach((to, from) => {
    for (let k = 0; k < 3; k++) {
      positions[4 * to + k] = ((mesh.positions[3 * from + k] + 1.5) / 3) * 16383;
      normals[4 * to + k] = mesh.normals[3 * from + k];
      if (k < 2) uvs[2 * to + k] = mesh.uvs[2 * from + k] * 4095;
    }
  });
  add('indices', 'TRIANGLES', 'NONE', mesh.indices, 4);
  for (const version of [0, 1]) {
    add(`positions_v${version}`, 'ATTRIBUTES', 'NONE', positions, 8, version);
    add(`normals_v${version}`, 'ATTRIBUTES', 'OCTAHEDRAL', encoder.encodeFilterOct(normals, count, 4, 8), 4, version);
    add(`uvs_v${version}`, 'ATTRIBUTES', 'NONE', uvs, 4, version);
  }
}

if (set == 'tiny') {
  for (const version of [0, 1]) add(`v${version}`, 'ATTRIBUTES', 'NONE', channels(275, 12), 12, version, 3);
  filters(20, [7, 12]);
  indices(6);
} else if (set == 'all') {
  for (const count of [1, 15, 16, 17, 255, 256, 257, 3001])
    for (const stride of [4, 8, 12, 36, 64, 252, 256])
      for (const [version, level] of [[0, 2], [1, 0], [1, 1], [1, 2], [1, 3]])
        add(`v${version}l${level}`, 'ATTRIBUTES', 'NONE', channels(count, stride), stride, version, level);
  filters(20000, [4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
  [3, 20, 150].forEach(indices);
} else large();
