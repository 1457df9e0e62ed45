// Makes the fixtures with the reference encoder, and hashes what the reference
// decoder makes of them. See fixtures.mjs for how to run it.
import { load, random, save, set, time, torus } from '../../../../internal/codectest/testdata/fixtures.mjs';

const draco = (await load('draco3d/draco3d.js')).default;
const E = await draco.createEncoderModule({}), D = await draco.createDecoderModule({});

function encode(shape, { level, sequential, bits = [14, 10, 12], only, extras, metadata }) {
  const builder = new E.MeshBuilder(), mesh = new E.Mesh(), count = shape.positions.length / 3;
  builder.AddFacesToMesh(mesh, shape.indices.length / 3, shape.indices);
  const ids = [[E.POSITION, 3, shape.positions], [E.NORMAL, 3, shape.normals], [E.TEX_COORD, 2, shape.uvs]]
    .slice(0, only).map(([kind, size, values]) => builder.AddFloatAttribute(mesh, kind, count, size, values));
  if (extras) {
    const spread = (Type, scale) => Type.from(shape.positions, (v) => v * scale);
    builder.AddUInt8Attribute(mesh, E.COLOR, count, 3, spread(Uint8Array, 80));
    builder.AddInt16Attribute(mesh, E.GENERIC, count, 3, spread(Int16Array, 2000));
    builder.AddUInt32Attribute(mesh, E.GENERIC, count, 1, Uint32Array.from({ length: count }, (_, i) => (i >> 3) * 70001));
  }
  if (metadata) {
    const entries = new E.Metadata();
    new E.MetadataBuilder().AddStringEntry(entries, 'name', 'torus');
    builder.AddMetadata(mesh, entries);
    builder.SetMetadataForAttribute(mesh, ids[0], entries);
  }
  const encoder = new E.ExpertEncoder(mesh), out = new E.DracoInt8Array();
  encoder.SetSpeedOptions(10 - level, 10 - level);
  if (sequential !== undefined) encoder.SetEncodingMethod(sequential ? E.MESH_SEQUENTIAL_ENCODING : E.MESH_EDGEBREAKER_ENCODING);
  ids.forEach((id, i) => bits[i] && encoder.SetAttributeQuantization(id, bits[i]));
  const data = Uint8Array.from({ length: encoder.EncodeToDracoBuffer(true, out) }, (_, i) => out.GetValue(i));
  [out, encoder, mesh, builder].forEach((object) => E.destroy(object));
  if (data.length == 0) throw new Error('the encoder refused');
  return data;
}

function decode(data) {
  const decoder = new D.Decoder(), mesh = new D.Mesh();
  if (!decoder.DecodeArrayToMesh(data, data.length, mesh).ok()) throw new Error('the decoder refused');
  const fetch = (size, fill) => {
    const pointer = D._malloc(size);
    fill(size, pointer);
    const bytes = D.HEAPU8.slice(pointer, pointer + size);
    D._free(pointer);
    return bytes;
  };
  const parts = [fetch(12 * mesh.num_faces(), (...to) => decoder.GetTrianglesUInt32Array(mesh, ...to))];
  for (let id = 0; id < mesh.num_attributes(); id++) {
    const a = decoder.GetAttributeByUniqueId(mesh, id);
    parts.push(fetch(mesh.num_points() * a.byte_stride(), (...to) => decoder.GetAttributeDataArrayForAllPoints(mesh, a, a.data_type(), ...to)));
  }
  [mesh, decoder].forEach((object) => D.destroy(object));
  return parts;
}

function add(label, shape, options) {
  const name = `${label}-level${options.level}.drc`, data = encode(shape, options);
  save(name, data, decode(data));
  time(name, () => decode(data));
}

// Gives the given share of the faces corners of their own, with a flat normal or a shifted texture.
function creased(shape, share) {
  const positions = [...shape.positions], normals = [...shape.normals], uvs = [...shape.uvs], indices = shape.indices.slice();
  for (let f = 0; f < indices.length; f += 3) {
    if (random() >= share) continue;
    const flat = random() < 0.6, shift = random() < 0.6 ? 0.25 : 0, first = indices[f];
    for (let c = f; c < f + 3; c++) {
      const v = indices[c], n = flat ? first : v;
      indices[c] = positions.length / 3;
      positions.push(...positions.slice(3 * v, 3 * v + 3));
      normals.push(...normals.slice(3 * n, 3 * n + 3));
      uvs.push(uvs[2 * v] + shift, uvs[2 * v + 1]);
    }
  }
  return { positions: Float32Array.from(positions), normals: Float32Array.from(normals), uvs: Float32Array.from(uvs), indices };
}

// Two closed tetrahedra, then random faces: non-manifold, degenerate and repeated ones among them.
function tangle(vertices, faces) {
  const noise = (n) => Float32Array.from({ length: n * vertices }, () => Math.round(random() * 20) / 10 - 1);
  const solid = [0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2];
  const indices = [...solid, ...solid.map((v) => v + 4), ...Array.from({ length: 3 * faces }, () => 8 + random() * (vertices - 8))];
  return { positions: noise(3), normals: noise(3), uvs: noise(2), indices: Uint32Array.from(indices) };
}

if (set == 'tiny') {
  const shape = creased(torus(7, 5, 0.1), 0.15);
  for (const level of [0, 1, 3, 7, 10]) add('creased', shape, { level });
  add('single', shape, { level: 4, bits: [20, 16, 18], extras: true, metadata: true });
  add('floats', torus(4, 3), { level: 7, bits: [] });
  add('positions', torus(8, 6, 0.2), { level: 7, only: 1 });
  add('tangle', tangle(20, 25), { level: 8 });
  // The encoder keeps the valence traversal for meshes of 1,000 faces or more.
  add('valence', torus(28, 20, 0.04), { level: 10, bits: [7, 4, 6] });
} else if (set == 'all') {
  const shapes = {
    closed: torus(40, 30), holes: torus(50, 30, 0.15), rags: torus(40, 40, 0.5), small: torus(3, 3),
    creased: creased(torus(40, 30, 0.02), 0.2), facets: creased(torus(12, 9), 1), tangle: tangle(30, 200), knot: tangle(120, 3000),
  };
  const variants = {
    usual: {}, positions: { only: 1 }, normals: { only: 2 }, coarse: { bits: [4, 2, 3] }, fine: { bits: [20, 18, 20] },
    floats: { bits: [] }, floatPositions: { bits: [0, 8, 10] }, floatNormals: { bits: [11, 0, 10] },
    extras: { extras: true, metadata: true }, sequential: { sequential: true, extras: true }, edgebreaker: { sequential: false },
  };
  for (let level = 0; level <= 10; level++)
    for (const shape in shapes)
      for (const variant in variants) add(`${shape}-${variant}`, shapes[shape], { level, ...variants[variant] });
  add('varints', torus(300, 250), { level: 0 });
} else {
  const shape = torus(1000, 500);
  for (const level of [0, 5, 7, 10]) add('million', shape, { level });
}
