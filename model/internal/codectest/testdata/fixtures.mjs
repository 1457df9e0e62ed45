// What the make.mjs scripts of the decoders share. Run one from a scratch folder:
//
//   npm install meshoptimizer@1.3.0 draco3d@1.5.9 draco3dgltf@1.5.9 gltfpack@1.3.0 \
//     ktx2-encoder@0.6.0 ktx-parse@1.1.0
//   node PACKAGE/testdata/make.mjs tiny PACKAGE/testdata
//
// The set "tiny" is the committed one, "all" covers every setting of the encoder,
// and "large" is for timing: it prints the reference decoder's best time. To use
// another set, write it to DIR and run: go test PACKAGE -bench . -fixtures DIR
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

export const [set, folder] = process.argv.slice(2);
fs.mkdirSync(folder, { recursive: true });

export const installed = (file) => path.resolve('node_modules', file);
export const load = (file) => import(pathToFileURL(installed(file)));

let hashes = '';

// Writes a fixture, and lists it with the hash of the typed arrays that it decodes to.
export function save(name, data, decoded) {
  const hash = createHash('sha256');
  decoded.forEach((part) => hash.update(part));
  hashes += `${hash.digest('hex')} ${name}\n`;
  fs.writeFileSync(path.join(folder, name), data);
  fs.writeFileSync(path.join(folder, 'decoded.txt'), hashes);
}

export function time(name, decode) {
  if (set != 'large') return;
  let best = Infinity;
  for (let runs = 0, total = 0; runs < 5 || total < 500; runs++) {
    const start = performance.now();
    decode();
    const took = performance.now() - start;
    best = Math.min(best, took), total += took;
  }
  console.log(name, best.toFixed(2), 'ms');
}

let seed = 1;
export const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;

// A bumpy torus whose positions meet exactly where its texture has seams.
// The given share of its quads is left out.
export function torus(around, across, holes = 0) {
  const positions = [], normals = [], uvs = [], indices = [];
  for (let i = 0; i <= around; i++)
    for (let j = 0; j <= across; j++) {
      const a = (2 * Math.PI * (i % around)) / around, b = (2 * Math.PI * (j % across)) / across;
      const normal = [Math.cos(a) * Math.cos(b), Math.sin(b), Math.sin(a) * Math.cos(b)];
      const radius = 0.4 + 0.03 * Math.sin(17 * a) * Math.cos(11 * b);
      positions.push(Math.cos(a) + radius * normal[0], radius * normal[1], Math.sin(a) + radius * normal[2]);
      normals.push(...normal);
      uvs.push(i / around, j / across);
      if (i == around || j == across || random() < holes) continue;
      const p = i * (across + 1) + j, q = p + across + 1;
      indices.push(...(random() < 0.8 ? [p, p + 1, q, q, p + 1, q + 1] : [p, p + 1, q + 1, p, q + 1, q]));
    }
  return {
    positions: Float32Array.from(positions), normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs), indices: Uint32Array.from(indices),
  };
}
