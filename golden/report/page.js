
const byId = (id) => document.getElementById(id);
const statuses = ["failed", "missing", "updated", "passed"];
const labels = { want: "Expected", got: "Actual", difference: "Difference" };
const valuesFromScale = 56; // A pixel is then large enough to hold its numbers.

let entries = [];
let current; // The selected entry.
let pictures = {}; // Its pictures, by role.
let preferredView = "side";
let blinkRole = "want";
let camera = null; // {x, y, scale}: the point in the middle of each pane. Null fits the picture.

function element(tag, text = "") {
  const node = document.createElement(tag);
  node.textContent = text;
  return node;
}

// The list of cases

function buildList() {
  const { compare } = new Intl.Collator("en", { numeric: true });
  entries = [...document.querySelectorAll("script.entry")]
    .map((script) => ({ ...JSON.parse(script.textContent), source: script.nextElementSibling }))
    .sort((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status) || compare(a.name, b.name));
  for (const entry of entries) {
    entry.button = element("button", entry.name);
    entry.button.className = entry.button.title = entry.status;
    entry.button.tabIndex = -1;
    entry.button.onclick = () => select(entry);
    byId("list").append(entry.button);
  }
  byId("totals").textContent = statuses
    .map((status) => [entries.filter((entry) => entry.status === status).length, status])
    .filter(([count]) => count > 0)
    .map((pair) => pair.join(" "))
    .join(" · ");
}

const listed = () => entries.filter((entry) => !entry.button.hidden);

function applyFilter() {
  const wanted = byId("filter").value.toLowerCase();
  for (const entry of entries) entry.button.hidden = !`${entry.status} ${entry.name}`.toLowerCase().includes(wanted);
  if (current.button.hidden) select(listed()[0]);
}

function step(count) {
  const shown = listed();
  select(shown[Math.max(0, Math.min(shown.indexOf(current) + count, shown.length - 1))]);
}

async function select(entry) {
  if (!entry || entry === current) return;
  current?.button.removeAttribute("aria-current");
  current = entry;
  entry.button.setAttribute("aria-current", "true");
  entry.button.scrollIntoView({ block: "nearest" });
  byId("stage").setAttribute("aria-busy", "true");

  await new Promise((resolve) => setTimeout(resolve)); // A held key skips the cases that it passes.
  if (entry !== current) return;
  const files = Object.entries(JSON.parse(entry.source.textContent));
  const loaded = await Promise.all(files.map(async ([role, file]) => [role, await loadPicture(file)]));
  if (entry !== current) return;
  pictures = Object.fromEntries(loaded);
  camera = null;
  byId("name").textContent = entry.name;
  byId("summary").textContent = entry.summary;
  byId("notes").replaceChildren(...(entry.notes ?? []).map((note) => element("li", note)));
  byId("values").textContent = "";
  Object.assign(byId("save"), { hidden: !pictures.got, href: pictures.got?.image.src ?? "", download: entry.name.replace(/\.png$/, "") + ".png" });
  layOut();
  byId("stage").setAttribute("aria-busy", "false");
}

// The panes

function canShow(view) {
  return view === "side" || Boolean(view === "difference" ? pictures.difference : pictures.want && pictures.got);
}

const shownView = () => (canShow(preferredView) ? preferredView : "side");
const canvases = () => [...byId("stage").querySelectorAll("canvas")];

function changedBox() {
  const { Min, Max } = current.changed;
  return Max.X > Min.X ? { x: Min.X, y: Min.Y, width: Max.X - Min.X, height: Max.Y - Min.Y } : null;
}

function layOut() {
  const view = shownView();
  const roles = Object.keys(labels).filter((role) => pictures[role]);
  for (const button of document.querySelectorAll("[data-view]")) {
    button.disabled = !canShow(button.dataset.view);
    button.setAttribute("aria-pressed", button.dataset.view === view);
  }
  byId("tools").hidden = roles.length === 0;
  byId("split").hidden = view !== "slider";
  byId("legend").hidden = !pictures.difference;
  byId("zoom-change").disabled = !changedBox();
  byId("stage").replaceChildren(...(view === "side" ? roles : [view]).map((content) => {
    const figure = element("figure");
    figure.append(element("figcaption", " "), element("canvas"));
    figure.lastChild.dataset.content = content;
    return figure;
  }));
  draw();
}

function cameraOn({ x, y, width, height }) {
  const { clientWidth, clientHeight } = canvases()[0];
  const scale = Math.min(clientWidth / width, clientHeight / height, 64);
  return { x: x + width / 2, y: y + height / 2, scale: scale > 2 ? Math.floor(scale) : scale };
}

function currentCamera() {
  const largest = (side) => Math.max(...Object.values(pictures).map((picture) => picture[side]));
  return camera ?? cameraOn({ x: 0, y: 0, width: largest("width"), height: largest("height") });
}

// placement is where the picture's top left corner lands in a pane, and how large a pixel is.
function placement(canvas) {
  const { x, y, scale } = currentCamera();
  return { left: Math.round(canvas.clientWidth / 2 - x * scale), top: Math.round(canvas.clientHeight / 2 - y * scale), scale };
}

function draw() {
  for (const canvas of canvases()) {
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const caption = (role) => `${labels[role]}  ${pictures[role].width}×${pictures[role].height}`;
    if (canvas.dataset.content === "slider") {
      const split = Math.round(width * byId("split").value / 100);
      drawPicture(pen, "want", 0, split);
      drawPicture(pen, "got", split, width);
      pen.fillStyle = "#1d5fd1";
      pen.fillRect(split - 1, 0, 2, height);
      canvas.previousSibling.textContent = `${caption("want")}   ◂ ▸   ${caption("got")}`;
    } else {
      const role = canvas.dataset.content === "blink" ? blinkRole : canvas.dataset.content;
      drawPicture(pen, role, 0, width);
      canvas.previousSibling.textContent = caption(role);
    }
    byId("zoom").textContent = `${Math.round(100 * currentCamera().scale)}%`;
  }
}

function checkerboard(pen) {
  const tile = new OffscreenCanvas(16, 16).getContext("2d");
  tile.fillStyle = "#fff";
  tile.fillRect(0, 0, 16, 16);
  tile.fillStyle = "#e2e2e2";
  tile.fillRect(0, 0, 8, 8);
  tile.fillRect(8, 8, 8, 8);
  return pen.createPattern(tile.canvas, "repeat");
}

// drawPicture fills the part of a pane between two horizontal positions.
function drawPicture(pen, role, from, to) {
  const picture = pictures[role];
  const { left, top, scale } = placement(pen.canvas);
  pen.save();
  pen.beginPath();
  pen.rect(from, 0, to - from, pen.canvas.clientHeight);
  pen.clip();
  const area = [left, top, picture.width * scale, picture.height * scale];
  pen.fillStyle = checkerboard(pen);
  pen.fillRect(...area);
  pen.imageSmoothingEnabled = scale < 1;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture.image, ...area);

  const box = changedBox();
  if (role === "difference" && box) { // Or one changed pixel would be lost in a large picture.
    pen.strokeStyle = "#d000d0";
    pen.lineWidth = 2;
    pen.strokeRect(left + box.x * scale - 6, top + box.y * scale - 6, box.width * scale + 12, box.height * scale + 12);
  }
  if (role !== "difference" && scale >= valuesFromScale) drawValues(pen, picture);
  pen.restore();
}

function drawValues(pen, picture) {
  const { left, top, scale } = placement(pen.canvas);
  pen.font = "11px ui-monospace, monospace";
  pen.strokeStyle = "#8886";
  for (let y = Math.floor(-top / scale); top + y * scale < pen.canvas.clientHeight; y++) {
    for (let x = Math.floor(-left / scale); left + x * scale < pen.canvas.clientWidth; x++) {
      const rgba = picture.at(x, y);
      if (!rgba) continue;
      const [r, g, b, a] = rgba.map((value) => value / picture.white);
      pen.fillStyle = (1 - 0.3 * r - 0.59 * g - 0.11 * b) * a > 0.5 ? "#fff" : "#000";
      pen.strokeRect(left + x * scale, top + y * scale, scale, scale);
      rgba.forEach((value, i) => pen.fillText(`${"RGBA"[i]} ${value}`, left + x * scale + 5, top + y * scale + 14 + 12 * i));
    }
  }
}

// Zoom, pointer and keyboard

// zoom keeps still the point that is dx, dy from the middle of the pane.
function zoom(factor, dx = 0, dy = 0) {
  const { x, y, scale } = currentCamera();
  const next = Math.max(1 / 64, Math.min(scale * factor, 128));
  camera = { x: x + dx / scale - dx / next, y: y + dy / scale - dy / next, scale: next };
  draw();
}

function zoomToChange() {
  const { x, y, width, height } = changedBox();
  camera = cameraOn({ x: x - 2, y: y - 2, width: width + 4, height: height + 4 });
  draw();
}

function onWheel(event) {
  const canvas = event.target.closest("canvas");
  if (!canvas) return;
  event.preventDefault();
  zoom(2 ** (-event.deltaY / 240), event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
}

let drag = null; // What the held pointer moves, and where it last was.

function onPointerDown(event) {
  const canvas = event.target.closest("canvas");
  if (!canvas) return;
  canvas.setPointerCapture(event.pointerId);
  const onDivider = shownView() === "slider" && Math.abs(event.offsetX - canvas.clientWidth * byId("split").value / 100) < 16;
  drag = { onDivider, x: event.clientX, y: event.clientY };
}

function onPointerMove(event) {
  const canvas = event.target.closest("canvas");
  if (!canvas) return;
  if (drag?.onDivider) {
    byId("split").value = 100 * event.offsetX / canvas.clientWidth;
    draw();
  } else if (drag) {
    const { x, y, scale } = currentCamera();
    camera = { x: x - (event.clientX - drag.x) / scale, y: y - (event.clientY - drag.y) / scale, scale };
    drag = { x: event.clientX, y: event.clientY };
    draw();
  }
  const { left, top, scale } = placement(canvas);
  const x = Math.floor((event.offsetX - left) / scale);
  const y = Math.floor((event.offsetY - top) / scale);
  const values = ["want", "got"].filter((role) => pictures[role]?.at(x, y)).map((role) => `${labels[role]} ${pictures[role].at(x, y).join(" ")}`);
  byId("values").textContent = values.length ? [`${x},${y}`, ...values].join("   ") : "";
}

function moveSplit(by) {
  byId("split").stepUp(by);
  draw();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inList = { ArrowDown: () => step(1), ArrowUp: () => step(-1), PageDown: () => step(10), PageUp: () => step(-10) };
  const inFilter = { ...inList, Escape: () => byId("filter").blur(), Enter: () => byId("filter").blur() };
  const elsewhere = {
    ...inList, j: () => step(1), k: () => step(-1), Home: () => step(-Infinity), End: () => step(Infinity),
    ArrowLeft: () => moveSplit(-5), ArrowRight: () => moveSplit(5), "/": () => byId("filter").focus(),
  };
  for (const button of document.querySelectorAll("#tools:not([hidden]) [data-key]")) {
    for (const key of button.dataset.key) elsewhere[key] = () => button.click();
  }
  const action = (event.target === byId("filter") ? inFilter : elsewhere)[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

addEventListener("DOMContentLoaded", () => {
  buildList();
  for (const button of document.querySelectorAll("[data-view]")) {
    button.onclick = () => {
      preferredView = button.dataset.view;
      layOut();
    };
  }
  byId("zoom-in").onclick = () => zoom(2);
  byId("zoom-out").onclick = () => zoom(1 / 2);
  byId("zoom-change").onclick = zoomToChange;
  byId("zoom-fit").onclick = () => {
    camera = null;
    draw();
  };
  byId("filter").oninput = applyFilter;
  byId("split").oninput = draw;
  Object.assign(byId("stage"), { onwheel: onWheel, onpointerdown: onPointerDown, onpointermove: onPointerMove, onlostpointercapture: () => (drag = null) });
  addEventListener("keydown", onKey);
  addEventListener("resize", draw);
  setInterval(() => {
    if (shownView() !== "blink") return;
    blinkRole = blinkRole === "want" ? "got" : "want";
    draw();
  }, 500);
  select(entries[0]);
});
