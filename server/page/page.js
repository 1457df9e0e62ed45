// Whatever comes from a file or from the server goes into the page as text, never as HTML.
const $ = id => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const field = name => $("options").elements.namedItem(name);

let upload = null; // {form, info}
let camera = null; // of the picture on show

// Options

const examples = {background: "transparent", color: "the model's own", turntable: "frames", views: "front,top,iso"};

function control({name, schema, "x-placeholder": placeholder}) {
  if (schema.type === "boolean") return make("input", {name, type: "checkbox"});
  if (schema.enum) {
    const others = schema.enum.filter(choice => choice !== schema.default);
    return make("select", {name}, new Option(schema.default ?? "auto", ""), ...others.map(choice => new Option(choice)));
  }
  return make("input", {name, placeholder: schema.default ?? examples[name] ?? placeholder.toLowerCase(), autocomplete: "off", spellcheck: false});
}

function buildOptions(parameters) {
  const groups = {};
  for (const parameter of parameters) {
    const group = parameter["x-group"];
    groups[group] ??= $("options").appendChild(make("details", {open: true}, make("summary", {}, group)));
    groups[group].append(make("label", {title: parameter.description}, parameter.name, control(parameter)));
  }
}

// suggest offers the names that a model has for an option. What has no name goes by its number.
function suggest(option, names) {
  const list = $(option + "-names") ?? document.body.appendChild(make("datalist", {id: option + "-names"}));
  list.replaceChildren(...names.map((name, index) => new Option("", name || index)));
  field(option).setAttribute("list", list.id);
}

function describe(model, info) {
  const counts = ["triangles", "lines", "points"].filter(kind => info[kind]).map(kind => `${info[kind].toLocaleString("en")} ${kind}`);
  $("summary").textContent = [model, info.format, ...counts].filter(Boolean).join(" · ");
  suggest("camera", (info.cameras ?? []).map(({name}) => name));
  suggest("animation", info.animations ?? []);
  suggest("variant", info.variants ?? []);
}

const valueOf = input => input.type === "checkbox" ? (input.checked ? "true" : "") : input.value.trim();
const chosen = () => [...$("options").elements].filter(valueOf).map(input => [input.name, valueOf(input)]);

function clear(...names) {
  for (const name of names) field(name).value = "";
}

function command(model, picture, options) {
  const quote = word => /^[\w+,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  // The command would take these for a flag, or for one of its subcommands.
  const path = name => quote(name.startsWith("-") || !/[./]/.test(name) ? "./" + name : name);
  const flags = options.map(([name, value]) => field(name).type === "checkbox" ? `--${name}` : `--${name}=${quote(value)}`);
  return ["render", path(model), "-o", path(picture), ...flags];
}

// Drawing

async function post(path, form) {
  const token = $("token").value.trim();
  const response = await fetch(path, {method: "POST", body: form, headers: token ? {Authorization: "Bearer " + token} : {}})
    .catch(() => { throw new Error("The server cannot be reached, or a file has changed since it was opened."); });
  if (response.status === 401) {
    $("login").hidden = false;
    $("token").focus();
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({detail: `The server answered ${response.status}.`}));
    throw new Error(problem.detail);
  }
  return response;
}

async function draw(current) {
  const options = chosen();
  const response = await post("render?" + new URLSearchParams(options), current.form);
  const blob = await response.blob();
  if (current !== upload) return;
  const model = decodeURIComponent(response.headers.get("Render-Model"));
  const name = model.split("/").pop() + "." + blob.type.replace("image/", "").replace("jpeg", "jpg");
  const warnings = response.headers.get("Render-Warning")?.split(",") ?? [];
  const previous = $("picture").src;
  $("picture").src = $("download").href = URL.createObjectURL(blob);
  await $("picture").decode();
  URL.revokeObjectURL(previous);
  camera = JSON.parse(response.headers.get("Render-Camera"));
  $("download").download = name;
  $("command").replaceChildren(...command(model, name, options).flatMap(word => [" ", make("span", {}, word)]).slice(1));
  $("copy").textContent = "Copy command";
  $("warnings").replaceChildren(...warnings.map(text => make("li", {}, decodeURIComponent(text.trim()))));
  showPicture(true);

  if (current.info) return;
  current.info = await (await post("info", current.form)).json();
  if (current === upload) describe(model, current.info);
}

function showPicture(shown) {
  $("welcome").hidden = shown;
  for (const element of [$("picture"), $("hint"), $("download"), document.querySelector("footer")]) element.hidden = !shown;
}

function showError(error) {
  $("error").hidden = !error;
  $("error").textContent = error?.message ?? "";
  // The message about an option begins with its name.
  for (const input of $("options").elements) input.ariaInvalid = $("error").textContent.startsWith(input.name + " ");
}

// One request is under way at a time, and the next takes the options as they are by then.
let drawing = false, outdated = false;
async function redraw() {
  outdated = true;
  if (drawing || !upload) return;
  $("stage").ariaBusy = drawing = true;
  while (outdated) {
    outdated = false;
    await draw(upload).then(showError, showError);
  }
  $("stage").ariaBusy = drawing = false;
}

// Files

function open(files) {
  if (files.length === 0) return;
  const form = new FormData();
  for (const [path, file] of files) form.append("files", file, path);
  upload = {form};
  camera = null;
  clear("camera", "eye", "target", "scene", "animation", "time", "variant"); // they belong to the last model
  describe("", {});
  $("warnings").replaceChildren();
  showPicture(false);
  redraw();
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  const reader = entry.createReader(), files = [];
  for (;;) {
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return files;
    for (const child of entries) if (!child.name.startsWith(".")) files.push(...await filesIn(child));
  }
}

function dropped(item) {
  const entry = item.webkitGetAsEntry(), file = item.getAsFile();
  return entry?.isDirectory ? filesIn(entry) : file ? [[file.name, file]] : [];
}

addEventListener("dragover", event => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", event => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  Promise.all([...event.dataTransfer.items].map(dropped)).then(lists => open(lists.flat()), showError);
});
$("open").onclick = () => $("files").click();
$("stage").onclick = () => $("welcome").hidden || $("files").click();
$("files").onchange = () => {
  open([...$("files").files].map(file => [file.name, file]));
  $("files").value = ""; // so that choosing the same file again counts
};

// Turning

// The directions that the renderer takes for right, up and front, by the model's up axis.
const frames = {
  "x": [[0, -1, 0], [1, 0, 0], [0, 0, 1]], "-x": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
  "y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "-y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
  "z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]], "-z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
};

// aim returns the azimuth and elevation of the options, or else of the picture on show.
function aim() {
  const frame = frames[field("up").value || upload.info?.up || "y"];
  const inFrame = vector => frame.map(axis => axis.reduce((sum, value, i) => sum + value * vector[i], 0));
  const forward = inFrame(camera.forward), up = inFrame(camera.up);
  // The camera's right is level even when it looks straight down.
  const rightX = forward[1] * up[2] - forward[2] * up[1], rightZ = forward[0] * up[1] - forward[1] * up[0];
  const angle = (name, y, x) => Number.parseFloat(field(name).value || Math.atan2(y, x) * 180 / Math.PI) || 0;
  return [angle("azimuth", -rightZ, rightX), angle("elevation", -forward[1], Math.hypot(forward[0], forward[2]))];
}

function turn([azimuth, elevation], right, down) {
  clear("view", "views", "eye", "camera");
  field("azimuth").value = (Math.round(azimuth - right) % 360 + 540) % 360 - 180;
  field("elevation").value = Math.min(Math.max(Math.round(elevation + down), -90), 90);
  redraw();
}

function zoom(factor) {
  const next = Math.min(Math.max((Number(field("zoom").value) || 1) * factor, .1), 100);
  field("zoom").value = Number(next.toPrecision(3));
  redraw();
}

let drag = null;
$("stage").onpointerdown = event => {
  if (!camera || event.button !== 0) return;
  drag = {from: aim(), x: event.clientX, y: event.clientY};
  $("stage").setPointerCapture(event.pointerId);
};
$("stage").onpointermove = event => {
  if (drag && (event.clientX !== drag.x || event.clientY !== drag.y)) turn(drag.from, (event.clientX - drag.x) / 2, (event.clientY - drag.y) / 2);
};
$("stage").onlostpointercapture = () => { drag = null; };
$("stage").addEventListener("wheel", event => {
  if (!camera) return;
  event.preventDefault();
  zoom(2 ** (-event.deltaY / 600));
}, {passive: false});
$("stage").onkeydown = event => {
  const step = {ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15]}[event.key];
  const factor = {"+": 1.25, "=": 1.25, "-": .8}[event.key];
  if (!camera || event.ctrlKey || event.metaKey || event.altKey || !step && !factor) return;
  event.preventDefault();
  if (step) turn(aim(), ...step); else zoom(factor);
};

// The rest

$("options").onchange = ({target}) => {
  if (["view", "views", "eye", "camera"].includes(target.name) && target.value) { // each replaces the last way of aiming
    clear(...["view", "views", "eye", "camera", "azimuth", "elevation"].filter(name => name !== target.name));
  }
  redraw();
};
$("reset").onclick = () => {
  $("options").reset();
  redraw();
};
$("token").onchange = redraw;
$("copy").onclick = async () => {
  getSelection().selectAllChildren($("command"));
  // There is no clipboard object on a plain http address other than loopback.
  const copied = await navigator.clipboard?.writeText($("command").textContent).then(() => true, () => false);
  $("copy").textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
};

buildOptions((await (await fetch("openapi.json")).json()).paths["/render"].post.parameters);
