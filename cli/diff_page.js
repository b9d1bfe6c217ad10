// The report page of `taa diff`. Its data is the JSON report, with the additions of cli/diff_html.c.
// Names come from users: set them only through textContent.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const frames = report.frames;
const canvas = byId("canvas");
const MAX_ZOOM = 128;
const WIPE_GRIP = 12; // screen pixels around the wipe's line that drag it

const state = {
  row: 0,
  mode: "wipe",
  wipe: 0.5, // as a share of the canvas
  zoom: null, // screen pixels for each of the picture's; null fits the picture
  centre: null, // the point of the picture in the middle of the canvas
  probe: null, // the pixel whose values are shown
  pictures: null, // reference, test and heat, once they are decoded
};

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const current = () => frames[state.row];
const hasPictures = (frame) => frame.picture !== undefined;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const brief = (value, digits = 4) => (Number.isFinite(value) ? String(Number(value.toPrecision(digits))) : "∞");

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

// ---- Plots: x runs from 0 to 1 over the shot, and y from 0 at the top to 1 ----

const SVG = "http://www.w3.org/2000/svg";
const plots = [];
const timeOf = (frame) => (report.summary.frames > 1 ? frame.index / (report.summary.frames - 1) : 0.5);
const dots = (list, height) => list.map((frame) => `M${timeOf(frame)} ${height(frame)}h0`).join("");

function addPath(svg, className, shape) {
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("class", className);
  path.setAttribute("d", shape);
  return path;
}

function showNearest(time) {
  const distances = frames.map((frame) => Math.abs(timeOf(frame) - time));
  showFrame(distances.indexOf(Math.min(...distances)));
}

function scrubWithPointer(svg) {
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.onpointerdown = svg.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const box = svg.getBoundingClientRect();
    showNearest((event.clientX - box.left) / box.width);
  };
}

// JSON has no infinity. Where a compared frame lacks a metric that every frame has, that is what it was.
function valueOf(frame, metric) {
  const mayBeInfinite = ["psnr", "max_error", "region_error"].includes(metric.key) && frame.width !== undefined;
  return frame[metric.key] ?? (mayBeInfinite ? Infinity : null);
}

function addPlot(metric) {
  const measured = frames.filter((frame) => valueOf(frame, metric) !== null);
  if (measured.length === 0) return;
  const limit = report.limits[metric.key];
  const finite = [...measured.map((frame) => valueOf(frame, metric)), limit].filter(Number.isFinite);
  const low = metric.higher_is_better && finite.length ? Math.min(...finite) : 0;
  const high = Math.max(...finite, low);
  const hasInfinity = measured.some((frame) => valueOf(frame, metric) === Infinity);
  const top = hasInfinity ? 0.25 : 0; // room for infinity above the rest
  const heightOf = (value) => (value === Infinity ? 0 : 1 - ((1 - top) * (value - low)) / (high - low || 1));
  const height = (frame) => heightOf(valueOf(frame, metric));

  const figure = add(byId("plots"), "figure");
  figure.dataset.metric = metric.key;
  const caption = add(figure, "figcaption");
  add(caption, "b", "", metric.label);
  const bound = metric.higher_is_better ? "at least" : "at most";
  add(caption, "span", "note", limit === undefined ? "" : `${bound} ${brief(limit)}${metric.unit}`);
  const value = add(caption, "span", "value");
  const area = add(figure, "div", "area");
  const axis = add(area, "div", "axis");
  add(axis, "span", "", hasInfinity ? "∞" : high > low ? brief(high, 4) : "");
  add(axis, "span", "", finite.length ? brief(low, 4) : "");

  const svg = area.appendChild(document.createElementNS(SVG, "svg"));
  scrubWithPointer(svg);
  const joins = (frame, before) => before && before.sequence === frame.sequence && valueOf(before, metric) !== null;
  const step = (frame, row) => `${joins(frame, frames[row - 1]) ? "L" : "M"}${timeOf(frame)} ${height(frame)}`;
  const steps = frames.map((frame, row) => (valueOf(frame, metric) === null ? "" : step(frame, row)));
  addPath(svg, "curve", steps.join(""));
  addPath(svg, "dots", dots(measured, height));
  if (limit !== undefined) addPath(svg, "limit", `M0 ${heightOf(limit)}H1`);
  addPath(svg, "past", dots(measured.filter((frame) => frame.past_limits.includes(metric.key)), height));
  plots.push({ metric, value, cursor: addPath(svg, "cursor", "") });
}

function updatePlots(frame) {
  for (const { metric, value, cursor } of plots) {
    const number = valueOf(frame, metric);
    value.textContent = number === null ? "–" : brief(number, 5) + metric.unit;
    value.classList.toggle("failed", Boolean(frame.past_limits?.includes(metric.key)));
    cursor.setAttribute("d", `M${timeOf(frame)} 0V1`);
  }
}

// ---- The viewer ----

async function decodePictures(frame) {
  const decode = async (view) => {
    // A test that equals the reference has no picture of its own.
    const source = byId(`${view}-${frame.picture}`) ?? byId(`reference-${frame.picture}`);
    const image = new Image();
    image.src = `data:image/png;base64,${source.textContent}`;
    await image.decode();
    return image;
  };
  const [reference, test, heat] = await Promise.all(["reference", "test", "heat"].map(decode));
  return { reference, test, heat };
}

// Where the picture lies on the canvas, in screen pixels.
function placement() {
  const { width, height } = current();
  const fit = Math.min(canvas.clientWidth / width, canvas.clientHeight / height, MAX_ZOOM);
  const zoom = state.zoom ?? (fit >= 2 ? Math.floor(fit) : fit);
  const centre = state.centre ?? { x: width / 2, y: height / 2 };
  const left = canvas.clientWidth / 2 - centre.x * zoom;
  const top = canvas.clientHeight / 2 - centre.y * zoom;
  return { zoom, centre, left, top };
}

function pointOf(event) {
  const { zoom, left, top } = placement();
  return { x: (event.offsetX - left) / zoom, y: (event.offsetY - top) / zoom };
}

function checkerboard(context) {
  const tile = new OffscreenCanvas(16, 16).getContext("2d");
  tile.fillStyle = "#555";
  tile.fillRect(0, 0, 16, 16);
  tile.fillStyle = "#777";
  tile.fillRect(0, 0, 8, 8);
  tile.fillRect(8, 8, 8, 8);
  return context.createPattern(tile.canvas, "repeat");
}

function drawPicture(context, image, from) {
  const { zoom, left, top } = placement();
  const box = [Math.round(left), Math.round(top), image.width * zoom, image.height * zoom];
  context.save();
  context.beginPath();
  context.rect(from, 0, canvas.clientWidth, canvas.clientHeight);
  context.clip();
  context.fillStyle = checkerboard(context);
  context.fillRect(...box);
  context.imageSmoothingEnabled = zoom * devicePixelRatio < 1;
  context.drawImage(image, ...box);
  context.restore();
}

// White on black, to show on any picture.
function outline(context, x, y, width, height) {
  for (const [colour, thickness] of [["#000", 3], ["#fff", 1]]) {
    context.strokeStyle = colour;
    context.lineWidth = thickness;
    context.strokeRect(Math.round(x) + 0.5, Math.round(y) + 0.5, width, height);
  }
}

function drawCanvas() {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (!state.pictures) return;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  drawPicture(context, state.pictures[state.mode === "wipe" ? "reference" : state.mode], 0);
  if (state.mode === "wipe") {
    const line = Math.round(state.wipe * canvas.clientWidth);
    drawPicture(context, state.pictures.test, line);
    outline(context, line, -2, 0, canvas.clientHeight + 4);
    outline(context, line - 4, canvas.clientHeight - 36, 8, 28); // a grip, clear of the worst place
  }
  const { zoom, left, top } = placement();
  if (state.probe && zoom >= 8) {
    outline(context, left + state.probe.x * zoom - 1, top + state.probe.y * zoom - 1, zoom + 1, zoom + 1);
  }
}

function describePixel({ x, y }) {
  const valuesIn = (image) => {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(image, -x, -y);
    return context.getImageData(0, 0, 1, 1).data.join(" ");
  };
  return `(${x}, ${y})  reference ${valuesIn(state.pictures.reference)}  ·  test ${valuesIn(state.pictures.test)}`;
}

function drawCaptions(frame) {
  const metric = report.metrics.find(({ key }) => key === frame.heat);
  const isBasic = ["psnr", "max_error", "off_percent"].includes(frame.heat);
  const heatName = isBasic ? "error" : frame.heat === "ssim" ? "1 − SSIM" : metric?.label;
  const tags = {
    wipe: ["Reference", "Test"],
    reference: ["Reference", ""],
    test: ["", "Test"],
    heat: [`Heat map of ${heatName}`, ""],
  };
  [byId("left-tag").textContent, byId("right-tag").textContent] = state.pictures ? tags[state.mode] : ["", ""];

  byId("legend").hidden = !state.pictures || state.mode !== "heat";
  byId("ticks").replaceChildren();
  const ticks = metric?.heat_is_linear ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.001, 0.01, 0.1, 1];
  for (const tick of ticks) add(byId("ticks"), "span", "", tick);

  const shown = frame.is_hdr ? "8-bit RGBA after Reinhard tone mapping" : "8-bit RGBA";
  const pixel = state.pictures && state.probe ? `${describePixel(state.probe)}  (${shown})` : "";
  byId("readout").textContent = pixel || (state.pictures ? `${frame.width}×${frame.height}, shown as ${shown}` : "");
}

function draw() {
  for (const button of byId("modes").children) button.setAttribute("aria-pressed", button.dataset.mode === state.mode);
  byId("zoom").textContent = state.pictures ? `${Math.round(placement().zoom * 100)}%` : "Fit";
  drawCanvas();
  drawCaptions(current());
}

// Zoom and position carry over from frame to frame, so that one spot can be watched over time.
async function showFrame(row) {
  const before = current();
  state.row = clamp(row, 0, frames.length - 1);
  const frame = current();
  byId("scrubber").value = frame.index;
  byId("name").textContent = frame.name;
  byId("problem").textContent = frame.problem ?? (frame.equal ? "equal" : "within the limits");
  byId("problem").className = frame.passed ? "passed" : "failed";
  byId("absent").hidden = hasPictures(frame);
  byId("absent").textContent = frame.width === undefined ? `Not compared: ${frame.problem}.`
    : "This page holds pictures of the worst frames only. Press [ or ] for the nearest.";
  updatePlots(frame);

  const isResized = frame.width !== before.width || frame.height !== before.height;
  if (isResized) Object.assign(state, { pictures: null, probe: null });
  if (isResized && frame.width && before.width) actions.fit();
  const pictures = hasPictures(frame) ? await decodePictures(frame) : null;
  if (frame !== current()) return;
  state.pictures = pictures;
  draw();
  document.body.dataset.shown = frame.index;
}

// ---- Controls ----

function moveTo(zoom, x, y) {
  state.zoom = zoom;
  state.centre = { x: clamp(x, 0, current().width), y: clamp(y, 0, current().height) };
}

// `anchor` is the point of the picture that stays in place.
function zoomBy(factor, anchor) {
  if (!state.pictures) return;
  const { zoom, centre } = placement();
  const next = clamp(2 ** Math.round(Math.log2(zoom * factor)), 1 / 16, MAX_ZOOM);
  const { x, y } = anchor ?? centre;
  moveTo(next, x + ((centre.x - x) * zoom) / next, y + ((centre.y - y) * zoom) / next);
}

function panBy(right, down) {
  if (!state.pictures) return;
  const { zoom, centre } = placement();
  moveTo(zoom, centre.x + right / zoom, centre.y + down / zoom);
}

function stepToPictures(step) {
  let row = state.row + step;
  while (frames[row] && !hasPictures(frames[row])) row += step;
  if (frames[row]) showFrame(row);
}

const actions = {
  flip: () => (state.mode = state.mode === "reference" ? "test" : "reference"),
  zoomIn: () => zoomBy(2),
  zoomOut: () => zoomBy(1 / 2),
  fit: () => Object.assign(state, { zoom: null, centre: null }),
  worstFrame: () => showFrame(frames.findIndex((frame) => frame.picture === 0)),
  worstPlace() {
    const place = current().worst_place;
    if (!place || !state.pictures) return;
    state.probe = place;
    moveTo(Math.max(placement().zoom, 16), place.x + 0.5, place.y + 0.5);
  },
  moveWipe: (step) => Object.assign(state, { mode: "wipe", wipe: clamp(state.wipe + step, 0, 1) }),
};

const keys = {
  ArrowLeft: (shift) => (shift ? panBy(-64, 0) : showFrame(state.row - 1)),
  ArrowRight: (shift) => (shift ? panBy(64, 0) : showFrame(state.row + 1)),
  ArrowUp: () => panBy(0, -64),
  ArrowDown: () => panBy(0, 64),
  Home: () => showFrame(0),
  End: () => showFrame(frames.length - 1),
  "[": () => stepToPictures(-1),
  "]": () => stepToPictures(1),
  1: () => (state.mode = "wipe"),
  2: () => (state.mode = "reference"),
  3: () => (state.mode = "test"),
  4: () => (state.mode = "heat"),
  ",": () => actions.moveWipe(-0.05),
  ".": () => actions.moveWipe(0.05),
  "+": actions.zoomIn,
  "=": actions.zoomIn,
  "-": actions.zoomOut,
  0: actions.fit,
  f: actions.flip,
  p: actions.worstPlace,
  w: actions.worstFrame,
};

function listenToPointer() {
  const isOnWipe = (event) =>
    state.mode === "wipe" && Math.abs(event.offsetX - state.wipe * canvas.clientWidth) <= WIPE_GRIP;
  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = { movesWipe: isOnWipe(event), x: event.offsetX, y: event.offsetY };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (drag = null);
  canvas.onpointermove = (event) => {
    if (!state.pictures) return;
    if (drag?.movesWipe) state.wipe = clamp(event.offsetX / canvas.clientWidth, 0, 1);
    else if (drag) panBy(drag.x - event.offsetX, drag.y - event.offsetY);
    if (drag) Object.assign(drag, { x: event.offsetX, y: event.offsetY });
    const { x, y } = pointOf(event);
    const isInside = x >= 0 && y >= 0 && x < current().width && y < current().height;
    state.probe = isInside ? { x: Math.floor(x), y: Math.floor(y) } : null;
    canvas.style.cursor = isOnWipe(event) ? "ew-resize" : "";
    draw();
  };
  let turned = 0; // a touchpad sends many small steps
  canvas.onwheel = (event) => {
    if (!state.pictures) return;
    event.preventDefault();
    turned += event.deltaY;
    if (Math.abs(turned) < 50) return;
    zoomBy(turned < 0 ? 2 : 1 / 2, pointOf(event));
    turned = 0;
    draw();
  };
}

function listen() {
  listenToPointer();
  document.onkeydown = (event) => {
    const handler = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const scrolls = ["ArrowUp", "ArrowDown"].includes(event.key) && !event.shiftKey;
    if (!handler || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    handler(event.shiftKey);
    draw();
  };
  for (const button of document.querySelectorAll("#viewer button")) {
    button.onclick = () => {
      if (button.dataset.mode) state.mode = button.dataset.mode;
      else actions[button.dataset.action]();
      draw();
    };
  }
  byId("scrubber").max = report.summary.frames - 1;
  byId("scrubber").oninput = (event) => showNearest(event.target.value / event.target.max);
  new ResizeObserver(drawCanvas).observe(canvas);
}

// ---- The parts that never change ----

function describeRun() {
  const { passed, equal, failed, frames: total } = report.summary;
  const verdict = passed ? `Passed: ${count(total, "frame")} ${equal ? "equal" : "within the limits"}`
    : `Failed: ${failed} of ${count(total, "frame")}`;
  document.title = `${verdict} – taa diff`;
  byId("verdict").textContent = verdict;
  byId("verdict").className = passed ? "passed" : "failed";
  byId("reference").textContent = report.reference;
  byId("test").textContent = report.test;
  const drawn = count(frames.filter(hasPictures).length, "frame");
  byId("kept").textContent = [
    `Under the scrubber, red marks failed frames and blue the ${drawn} with pictures.`,
    frames.length < total ? `The plots show the worst frame of each stretch: ${frames.length} of ${total}.` : "",
    Object.keys(report.limits).length ? "" : "No limit was given, so any difference fails.",
    `Made by taa ${report.taa_version} on ${report.device.name}.`,
  ].join(" ");
  const colours = report.heat_ramp.map((colour) => `#${colour.toString(16).padStart(6, "0")}`);
  byId("ramp").style.background = `linear-gradient(to right, ${colours})`;
}

function markFailures() {
  const failures = frames.filter((frame) => !frame.passed);
  scrubWithPointer(byId("strip"));
  addPath(byId("strip"), "past", dots(failures, () => 0.2));
  addPath(byId("strip"), "drawn", dots(frames.filter(hasPictures), () => 0.8));
  byId("failures").hidden = failures.length === 0;
  for (const frame of failures) {
    const button = add(add(byId("failure-list"), "li"), "button");
    add(button, "b", "", `${frame.name} `);
    add(button, "span", "failed", frame.problem);
    button.onclick = () => {
      showFrame(frames.indexOf(frame));
      byId("viewer").scrollIntoView({ block: "nearest" });
    };
  }
}

describeRun();
report.metrics.forEach(addPlot);
markFailures();
listen();
actions.worstFrame();
