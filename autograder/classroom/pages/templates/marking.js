// Shows one student at a time. Whatever is typed or clicked is stored at once, and the panel shows what is stored.
const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const cards = all(".card-html"), fields = all(".field"), view = $("#view").elements;
const parts = all("#parts .field").map(field => field.dataset.subject);
const collator = new Intl.Collator(undefined, { numeric: true });
let shown = [], current, currentField;

addEventListener("error", event => {
  $("#problem").textContent = `This page could not keep your marks. Save them, and try another browser. ${event.message}`;
  $("#problem").hidden = false;
});

entries.forEach((entry, index) => Object.assign(entry, { index, name: entry.members.map(([label]) => label).join(", ") }));
const nameOf = entry => view.anonymous.checked ? `Submission ${entry.work.slice(0, 6)}` : entry.name;
const fieldOf = subject => fields.find(field => field.dataset.subject === subject);
const say = message => { $("#status").textContent = message; };

const hasMark = (entry, subject) => String(valueOf(entry, subject).mark).trim() !== "" && !problemOf(entry, subject);
const isForThisWork = (entry, subject) => valueOf(entry, subject).work === entry.work;
const hasTaskPoints = (entry, flag) => flag.tasks.length > 0 && flag.tasks.every(task => hasMark(entry, task) && isForThisWork(entry, task));
const isTicked = (entry, flag) => valueOf(entry, flag.subject).text !== "" && isForThisWork(entry, flag.subject);
const isDealtWith = (entry, flag) => isTicked(entry, flag) || hasTaskPoints(entry, flag);
const inQueueView = () => view.flagged.checked || !parts.length;
const isDone = entry => inQueueView()
  ? entry.flags.every(flag => isDealtWith(entry, flag))
  : parts.every(part => hasMark(entry, part) || entry.given[part]?.differs && !pending(entry, part));

// A student who is asked for by a link or an undo is shown even if they are outside the view, which stays as it is.
function applyView(wanted) {
  const of = Math.max(1, Math.floor(view.of.value)), share = Math.max(1, Math.floor(view.share.value));
  const inView = entry => entry.index % of === share - 1 && (entry.flags.length || !view.flagged.checked);
  shown = entries.filter(entry => inView(entry) || entry.key === wanted);
  shown.sort((a, b) => collator.compare(nameOf(a), nameOf(b)));
  store("view", { share, of, flagged: view.flagged.checked, anonymous: view.anonymous.checked });
  show(shown.find(entry => entry.key === wanted) ?? shown.find(entry => !isDone(entry)) ?? shown[0]);
}

function show(entry) {
  if (document.activeElement.closest("main")) document.activeElement.blur();
  current = entry;
  $("main").hidden = !entry;
  $("#nobody").hidden = Boolean(entry);
  say("");
  if (entry) {
    store("current", entry.key);
    $("h1").textContent = nameOf(entry);
    $("#position").textContent = `${shown.indexOf(entry) + 1} of ${shown.length}`;
    $("#card").innerHTML = JSON.parse(cards[entry.index].textContent); // The template has escaped the student's text.
    $("#flags").replaceChildren(...entry.flags.map(flagButton));
    const flaggedTasks = entry.flags.flatMap(flag => flag.tasks);
    for (const field of all("#tasks .field")) {
      field.hidden = !flaggedTasks.includes(field.dataset.subject);
      $(".score", field).textContent = entry.scores[field.dataset.subject] ?? "nothing";
    }
    const first = view.flagged.checked ? [...flaggedTasks, ...parts] : parts;
    currentField = fieldOf(first.find(subject => !hasMark(entry, subject)) ?? first[0]);
    scrollTo(0, 0);
    $("aside").scrollTo(0, 0);
  }
  refresh();
}

function flagButton(flag) {
  const button = $("#flag-button").content.firstElementChild.cloneNode(true);
  $("b", button).textContent = flag.name;
  button.addEventListener("click", () => toggleFlag(flag));
  return button;
}

// This changes elements and replaces none, so that a click is never lost between its press and its release.
function refresh() {
  const waiting = unsaved().length, counted = inQueueView() ? shown.filter(entry => entry.flags.length) : shown;
  $("#progress").textContent = `${counted.filter(isDone).length} of ${counted.length} ${inQueueView() ? "dealt with" : "marked"}`
    + (waiting ? `, ${waiting} not saved to a file` : "");
  $("#save").classList.toggle("needed", waiting > 0);
  if (!current) return;
  fields.forEach(refreshField);
  $("#other-tasks").hidden = !$("#tasks .field[hidden]");
  $("#resubmitted").hidden = !Object.keys(subjects).some(subject => hasMark(current, subject) && pending(current, subject) && !isForThisWork(current, subject));
  current.flags.forEach((flag, index) => $("#flags").children[index].setAttribute("aria-pressed", isDealtWith(current, flag)));
  refreshKeptComments();
}

function refreshField(field) {
  const { subject } = field.dataset, value = valueOf(current, subject), problem = problemOf(current, subject);
  const items = Array.isArray(value.mark) ? value.mark : null;
  const texts = { mark: items ? String(pointsFor(subject, items)) : value.mark, text: value.text };
  for (const box of all("[name]", field)) {
    if (box.value !== texts[box.name]) box.value = texts[box.name];
  }
  if (texts.mark || texts.text) field.hidden = false;
  field.classList.toggle("current", field === currentField);
  field.classList.toggle("invalid", Boolean(problem));
  $(".problem", field).textContent = problem;
  $(".keep", field).hidden = !unseenRival(current, subject);
  $(".origin", field).textContent = value.differs ? "The members have different marks. A mark here replaces them all."
    : value.marker && value.browser !== browser ? `From ${value.marker}. A change here replaces it.` : "";
  all("[data-item]", field).forEach(button => button.setAttribute("aria-pressed", Boolean(items?.includes(button.dataset.item))));
  all("[data-mark]", field).forEach(button => button.setAttribute("aria-pressed", !items && numberIn(value.mark) === Number(button.dataset.mark)));
}

function pointsFor(subject, items) {
  const { most, rubric } = subjects[subject];
  return Math.max(0, Number(items.reduce((sum, item) => sum + (rubric[item] ?? 0), most).toFixed(2)));
}

// Makes one change that can be undone.
function act(change) {
  beginStep(current);
  change();
  say("");
  refresh();
}

function giveMark(field, mark) {
  currentField = field;
  act(() => setValue(current, field.dataset.subject, mark === "" ? { mark, text: "" } : { mark }));
}

function toggleItem(field, item) {
  const { subject } = field.dataset, { mark } = valueOf(current, subject), on = Array.isArray(mark) ? mark : [];
  const items = Object.keys(subjects[subject].rubric).filter(each => on.includes(each) !== (each === item));
  giveMark(field, items.length ? items : "");
}

function toggleFlag(flag) {
  if (hasTaskPoints(current, flag)) return say("The points that are set for its task deal with this flag.");
  act(() => setValue(current, flag.subject, { text: isTicked(current, flag) ? "" : flag.name }));
}

function undo() {
  const entry = undoStep();
  if (entry && entry !== current) applyView(entry.key);
  refresh();
  say(entry ? `Undid the last change to ${nameOf(entry)}.` : "There is nothing to undo since the last save.");
}

// Puts the cursor in the first of this student's fields that cannot be saved, and returns whether there is one.
function pointAtProblem() {
  const subject = current && firstProblem(current);
  if (!subject) return false;
  const value = valueOf(current, subject);
  const onlyLacksReason = problemWith(subject, value) && !problemWith(subject, { ...value, text: "a reason" });
  $(onlyLacksReason ? "[name=text]" : "[name=mark]", fieldOf(subject)).focus();
  say("Correct this first, or clear it.");
  return true;
}

function moveTo(entry) {
  if (pointAtProblem()) return;
  if (entry) show(entry);
  else say("There is nobody further in this view.");
}

const step = distance => moveTo(shown[shown.indexOf(current) + distance]);

function saveFile() {
  if (isOutOfDate()) return say("Not saved: this page lacks some students. Reload it, or open the newest marking.html, and save there.");
  const unfinished = [current, ...entries].find(entry => entry && firstProblem(entry));
  if (unfinished) {
    applyView(unfinished.key);
    return pointAtProblem();
  }
  const marker = view.marker.value.trim();
  const whose = marker.replace(/[^\p{L}\p{N}]+/gu, "-") || (view.of.value > 1 ? `${view.share.value}-of-${view.of.value}` : browser.slice(0, 4));
  save(`marks-${whose}.csv`, marker);
  refresh();
  say(`Saved marks-${whose}.csv. Pass it to --adjust. It replaces all that this browser saved before.`);
}

// All that is typed during one stay in a box is undone together.
let typingStep;
for (const field of fields) {
  field.addEventListener("focusin", event => {
    if (!event.target.name) return;
    typingStep = undefined;
    currentField = field.closest("#parts, #tasks") ? field : undefined;
    refresh();
  });
  field.addEventListener("input", ({ target }) => {
    if (!typingStep || typingStep !== undoSteps.at(-1)) beginStep(current);
    typingStep = undoSteps.at(-1);
    setValue(current, field.dataset.subject, { [target.name]: target.value });
    refresh();
  });
  field.addEventListener("click", ({ target }) => {
    const { item, mark } = target.closest("button")?.dataset ?? {};
    if (item) toggleItem(field, item);
    else if (mark) giveMark(field, mark);
    else if (target.closest(".keep")) act(() => setValue(current, field.dataset.subject, {}));
  });
}

// A button that kept the focus after a click would be pressed again by Enter or Space.
addEventListener("click", event => {
  if (event.detail && event.target.closest("button, summary")) document.activeElement.blur();
}, { capture: true });
$("#view").addEventListener("submit", event => event.preventDefault());
$("#view").addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") target.blur();
  if (target !== view.marker) applyView(target === view.anonymous ? current?.key : undefined);
});
view.marker.addEventListener("input", () => store("marker", view.marker.value));
$("#save").addEventListener("click", saveFile);
$("#undo").addEventListener("click", undo);
all("[data-step]").forEach(button => button.addEventListener("click", () => step(Number(button.dataset.step))));
$("#other-tasks").addEventListener("click", () => {
  all("#tasks .field").forEach(field => { field.hidden = false; });
  refresh();
});
addEventListener("storage", ({ key }) => {
  if (key?.startsWith(itemName("student/")) || key === itemName("saves")) undoSteps.length = 0; // Another tab has moved on.
  refresh();
});

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  if (link.has("queue")) view.flagged.checked = true;
  applyView(link.has("queue") ? undefined : link.get("student") ?? stored("current"));
}

addEventListener("hashchange", followLink);
addEventListener("DOMContentLoaded", () => {
  const last = stored("view", { share: 1, of: 1, flagged: !parts.length && entries.some(entry => entry.flags.length), anonymous: false });
  [view.share.value, view.of.value, view.flagged.checked, view.anonymous.checked] = [last.share, last.of, last.flagged, last.anonymous];
  view.marker.value = stored("marker", "");
  followLink();
});
