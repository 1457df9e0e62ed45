// Compresses a model with glTF-Transform and gltfpack. Beside each NAME.glb it writes
// NAME.decoded.glb, which is what the reference decoders make of it. See fixtures.mjs
// for how to run it, with @gltf-transform/cli@4.5.1 installed too.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { folder, installed, load, set, torus } from '../../../internal/codectest/testdata/fixtures.mjs';

const { Document, NodeIO } = await load('@gltf-transform/core/dist/index.js');
const { ALL_EXTENSIONS } = await load('@gltf-transform/extensions/dist/index.js');
const { draco, meshopt, unpartition } = await load('@gltf-transform/functions/dist/index.js');
const { MeshoptEncoder, MeshoptDecoder } = await load('meshoptimizer/index.js');
const draco3d = (await load('draco3dgltf/draco3dgltf.js')).default;
await MeshoptEncoder.ready, await MeshoptDecoder.ready;
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  'draco3d.encoder': await draco3d.createEncoderModule(), 'draco3d.decoder': await draco3d.createDecoderModule(),
  'meshopt.encoder': MeshoptEncoder, 'meshopt.decoder': MeshoptDecoder,
});

// Two rings with vertex colours. The second has holes, and a morph target if asked.
function model(morphed) {
  const document = new Document(), buffer = document.createBuffer(), scene = document.createScene();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const shapes = { tiny: [torus(4, 3), torus(3, 3, 0.2)], all: [torus(40, 30), torus(50, 30, 0.1)] }[set] ?? [torus(1000, 500)];
  shapes.forEach((shape, i) => {
    const primitive = document.createPrimitive().setIndices(accessor('SCALAR', shape.indices))
      .setAttribute('POSITION', accessor('VEC3', shape.positions)).setAttribute('NORMAL', accessor('VEC3', shape.normals))
      .setAttribute('TEXCOORD_0', accessor('VEC2', shape.uvs));
    if (set != 'large') primitive.setAttribute('COLOR_0', accessor('VEC3', shape.normals.map(Math.abs)));
    const mesh = document.createMesh().addPrimitive(primitive);
    if (morphed && i == 1) {
      primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', shape.normals.slice())));
      mesh.setWeights([0.25]);
    }
    scene.addChild(document.createNode().setMesh(mesh).setTranslation([3 * i, 0, 0]));
  });
  return document;
}

async function add(name, write) {
  const file = path.join(folder, name + '.glb');
  await write(file);
  // glTF-Transform knows only EXT's name, though the decoder that it is given reads KHR's additions too.
  const { json, resources } = await io.readAsJSON(file);
  const document = await io.readJSON({ json: JSON.parse(JSON.stringify(json).replaceAll('KHR_meshopt', 'EXT_meshopt')), resources });
  document.getRoot().listExtensionsUsed().filter((e) => e.extensionName.endsWith('_compression')).forEach((e) => e.dispose());
  await io.write(path.join(folder, name + '.decoded.glb'), await document.transform(unpartition()));
}

const transformed = (name, transform, morphed) => add(name, async (file) => io.write(file, await model(morphed).transform(transform)));

const packed = (flags) => add('gltfpack' + flags.replaceAll(' ', ''), async (file) => {
  await io.write('plain.glb', model(set != 'large'));
  execFileSync(installed('.bin/gltfpack'), ['-i', 'plain.glb', '-o', file, '-kv', ...flags.split(' ')]);
  fs.rmSync('plain.glb');
});

await transformed('draco', draco());
await packed('-cc');
await packed('-cz');
if (set == 'tiny') await transformed('draco-morphed', draco({ method: 'sequential' }), true);
if (set == 'all') {
  for (let speed = 0; speed <= 10; speed++)
    for (const method of ['edgebreaker', 'sequential'])
      for (const bits of [8, 14, 16]) {
        const options = { method, encodeSpeed: speed, decodeSpeed: speed, quantizePosition: bits, quantizeNormal: bits, quantizeTexcoord: bits };
        await transformed(`draco-${method}-${speed}-${bits}`, draco(options), method == 'sequential');
      }
  for (const level of ['medium', 'high']) await transformed('meshopt-' + level, meshopt({ encoder: MeshoptEncoder, level }), true);
  for (const level of ['-c', '-cc', '-cz', '-cf', '-c -ce khr', '-cc -ce khr'])
    for (const more of ['-noq', '-vpf -vtf -vnf', '-vpn', '-vp 16 -vn 12 -vt 16 -vc 16', '-vp 8 -vn 4 -vt 8 -vc 4', '-vi', '-mi'])
      if (level != '-cf' || !more.includes('-vpf')) await packed(`${level} ${more}`);
}
