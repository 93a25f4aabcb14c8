// Shows one student at a time, and turns keys and clicks into marks.
const COMMENT_KEYS = [..."qwertyuiopadgjklzvbm"];
const $ = selector => document.querySelector(selector);
const cards = document.querySelectorAll(".card-html");
const partBoxes = [...document.querySelectorAll(".part")];
const view = $("#view").elements;
const collator = new Intl.Collator(undefined, { numeric: true });
let shown = [], current, partIndex = 0;

addEventListener("error", event => {
  $("#problem").textContent = `This page could not keep your marks. Save them, and try another browser. ${event.message}`;
  $("#problem").hidden = false;
});

entries.forEach((entry, index) => Object.assign(entry, { index, name: entry.members.map(([label]) => label).join(", ") }));
const nameOf = entry => view.anonymous.checked ? `Submission ${entry.work.slice(0, 6)}` : entry.name;
const firstUnmarkedPart = entry => Math.max(0, parts.findIndex(part => markOf(entry, part) === undefined));

function applyView(wanted) {
  const of = Math.max(1, Math.floor(view.of.value)), share = Math.max(1, Math.floor(view.share.value));
  shown = entries.filter(entry => entry.index % of === share - 1 && (entry.flagged || !view.flagged.checked));
  shown.sort((a, b) => collator.compare(nameOf(a), nameOf(b)));
  store("view", { share, of, flagged: view.flagged.checked, anonymous: view.anonymous.checked });
  show(shown.find(entry => entry.key === wanted) ?? shown.find(entry => !isMarked(entry)) ?? shown[0]);
}

function show(entry) {
  current = entry;
  $("main").hidden = !entry;
  $("#nobody").hidden = Boolean(entry);
  if (entry) {
    store("current", entry.key);
    partIndex = firstUnmarkedPart(entry);
    $("h1").textContent = nameOf(entry);
    $("#position").textContent = `${shown.indexOf(entry) + 1} of ${shown.length}`;
    $("#card").innerHTML = JSON.parse(cards[entry.index].textContent); // The template has escaped the student's text.
    scrollTo(0, 0);
  }
  refresh();
}

function button(content, pressed, action) {
  const element = document.createElement("button");
  element.append(...content);
  element.setAttribute("aria-pressed", pressed);
  element.addEventListener("click", action);
  return element;
}

function refresh() {
  const waiting = unsaved().length;
  $("#progress").textContent = `${shown.filter(isMarked).length} of ${shown.length} marked` + (waiting ? `, ${waiting} not saved to a file` : "");
  $("#save").classList.toggle("needed", waiting > 0);
  if (!current) return;
  const own = given(current);
  $("#resubmitted").hidden = !hasAny(own) || own.work === current.work;
  parts.forEach((part, index) => {
    const box = partBoxes[index], mark = markOf(current, part);
    const whole = part.worth > 10 ? [0] : Array(Math.ceil(part.worth)).keys();
    box.classList.toggle("current", index === partIndex);
    fill(box.querySelector("input"), mark);
    box.querySelector(".choices").replaceChildren(
      ...[...whole, part.worth].map(value => button([value], value === mark, () => giveMark(index, value))));
  });
  fill($("#points"), own.points);
  $("#comments").replaceChildren(...stored("comments", []).map((comment, index) => {
    const item = document.createElement("li"), key = document.createElement("kbd");
    key.textContent = COMMENT_KEYS[index]?.toUpperCase() ?? "click";
    item.append(button([key, " ", comment], own.comments.includes(comment), () => toggleComment(comment)));
    return item;
  }));
}

function fill(input, value) {
  input.value = value ?? "";
  input.setCustomValidity("");
}

function step(distance) {
  show(shown[shown.indexOf(current) + distance] ?? current);
}

function giveMark(index, value) {
  const part = parts[index], applied = current.applied[part.name];
  change(current, own => { own.marks[part.name] = value; });
  $("#last").textContent = `${nameOf(current)}: ${value} for ${part.name}.`
    + (applied === undefined || applied === value ? "" : ` An earlier marks file gives ${applied}, so replace that one.`);
  // After the last mark of all, further keys must not overwrite it.
  partIndex = index + 1;
  if (partIndex === parts.length && current !== shown.at(-1)) step(1);
  else refresh();
}

function clearMark(index) {
  change(current, own => { delete own.marks[parts[index].name]; });
  refresh();
}

function toggleComment(comment) {
  change(current, own => {
    own.comments = own.comments.includes(comment) ? own.comments.filter(other => other !== comment) : [...own.comments, comment];
  });
  refresh();
}

function typeInto(input, text) {
  input.focus();
  input.value = text;
}

// Returns the number in a box, null if it is empty, or undefined after saying what is wrong.
function numberIn(input, least, most) {
  const text = input.value.trim().replace(",", "."), value = Number(text);
  const valid = !text || (/^[+-]?\d*\.?\d*$/.test(text) && value >= least && value <= most);
  input.setCustomValidity(valid ? "" : `Type a number from ${least} to ${most}.`);
  if (input.reportValidity()) return text ? value : null;
}

// Each box is read on Enter, which also moves on, and when it loses the focus.
const readers = new Map();
partBoxes.forEach((box, index) => readers.set(box.querySelector("input"), (input, moveOn) => {
  const value = numberIn(input, 0, parts[index].worth);
  if (value === null && markOf(current, parts[index]) !== undefined) clearMark(index);
  if (typeof value !== "number") return;
  if (moveOn) giveMark(index, value);
  else if (value !== markOf(current, parts[index])) change(current, own => { own.marks[parts[index].name] = value; });
}));
readers.set($("#points"), input => {
  const value = numberIn(input, -data.most, data.most);
  if (value !== undefined && value !== given(current).points) change(current, own => { own.points = value; });
});
readers.set($("#new-comment"), input => {
  const comment = input.value.trim();
  input.value = "";
  if (!comment) return;
  store("comments", [...new Set([...stored("comments", []), comment])]);
  change(current, own => { own.comments = [...new Set([...own.comments, comment])]; });
});
readers.forEach((read, input) => input.addEventListener("blur", () => {
  if (!document.hasFocus()) return; // The marker has only switched windows, and will type on.
  const before = JSON.stringify(given(current));
  read(input, false);
  if (JSON.stringify(given(current)) !== before) refresh();
}));

function saveFile() {
  const name = view.of.value > 1 ? `marks-${view.share.value}-of-${view.of.value}.csv` : "marks.csv";
  save(name);
  $("#last").textContent = `Saved ${name}. It replaces any file that this browser saved before. Pass it to --adjust.`;
  refresh();
}

function actionFor(key) {
  const always = { s: saveFile, x: () => view.flagged.click(), h: () => view.anonymous.click() };
  if (key in always || !current) return always[key];
  const part = parts[partIndex], box = partBoxes[partIndex]?.querySelector("input");
  const comment = stored("comments", [])[COMMENT_KEYS.indexOf(key)];
  const movePart = distance => () => {
    partIndex = Math.max(0, Math.min(parts.length - 1, partIndex + distance));
    refresh();
  };
  if (comment) return () => toggleComment(comment);
  if (part && /^\d$/.test(key)) {
    // Above 10 points, one digit may be the start of a longer mark.
    if (part.worth > 10) return () => typeInto(box, key);
    if (key <= part.worth) return () => giveMark(partIndex, Number(key));
    return () => { $("#last").textContent = `${part.name} is worth only ${part.worth}.`; };
  }
  return {
    arrowleft: () => step(-1),
    arrowright: () => step(1),
    c: () => $("#new-comment").focus(),
    "+": () => typeInto($("#points"), "+"),
    "-": () => typeInto($("#points"), "-"),
    n: () => {
      const place = shown.indexOf(current) + 1;
      show([...shown.slice(place), ...shown].find(entry => !isMarked(entry)) ?? current);
    },
    ...parts.length && { arrowup: movePart(-1), arrowdown: movePart(1) },
    ...part && {
      f: () => giveMark(partIndex, part.worth),
      ".": () => typeInto(box, ""),
      delete: () => clearMark(partIndex),
      backspace: () => clearMark(partIndex),
    },
  }[key];
}

addEventListener("keydown", event => {
  const key = event.key.toLowerCase(), input = event.target;
  if (event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "s") return;
    input.blur();
  } else if (input.matches("input:not([type=checkbox])")) {
    if (key === "escape") {
      $("#new-comment").value = "";
      refresh();
    } else if (key === "enter") readers.get(input)?.(input, true);
    else return;
    if (input.validity.valid) {
      input.blur();
      refresh();
    }
    return event.preventDefault();
  }
  const action = actionFor(key);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) action(); // A key that is held down must not mark the whole class.
});

$("#view").addEventListener("change", event => applyView(event.target === view.anonymous && current?.key));
$("#save").addEventListener("click", saveFile);
$("#previous").addEventListener("click", () => step(-1));
$("#next").addEventListener("click", () => step(1));
addEventListener("storage", refresh);

// A link from a staff page names one student, who may be outside the marker's share.
const linked = new URLSearchParams(location.hash.slice(1)).get("student");
const last = { share: 1, of: 1, flagged: false, anonymous: false, ...linked ? {} : stored("view", {}) };
[view.share.value, view.of.value, view.flagged.checked, view.anonymous.checked] = [last.share, last.of, last.flagged, last.anonymous];
history.replaceState(null, "", location.pathname);
applyView(linked ?? stored("current"));
