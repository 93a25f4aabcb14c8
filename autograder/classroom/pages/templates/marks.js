// Keeps a marker's edits in the browser, and writes them as a marks file.
//
// A subject is one thing that can be given to a student, such as "part style", "task sort" or "comment". Its value has
// a mark and a text, both exactly as typed. The mark may also be a list of rubric items.
// entry.given has the values that the class had when this page was written.
const data = JSON.parse(document.getElementById("data").textContent);
const { entries, subjects } = data;
const NOTHING = { mark: "", text: "", ids: [] };

// Each student has an item of their own, so that two open tabs do not overwrite each other's work.
const itemName = name => `kmeans-lab/${data.class}/${name}`;
const stored = (name, fallback) => JSON.parse(localStorage.getItem(itemName(name))) ?? fallback;
const store = (name, value) => localStorage.setItem(itemName(name), JSON.stringify(value));

const browser = stored("browser") ?? crypto.getRandomValues(new Uint32Array(2)).reduce((id, n) => id + n.toString(36), "");
store("browser", browser);
const lastSaveInClass = data.saves[browser] ?? 0;
const nextSave = () => Math.max(stored("saves", 0), lastSaveInClass) + 1;
// A page from before a late student was added would leave that student's marks out of the file.
store("enrolled", Math.max(data.enrolled, stored("enrolled", 0)));
const isOutOfDate = () => stored("enrolled") > data.enrolled;

const itemOf = entry => `student/${entry.key}`;
const recordOf = entry => stored(itemOf(entry), { edits: {}, saved: true });
const unsaved = () => entries.filter(entry => !recordOf(entry).saved);

// Version 0.2 kept the marks in another form. Its file had the comments as the reason for any points.
for (const entry of entries) {
  const { marks, comments, points, work, saved } = recordOf(entry);
  if (!marks) continue;
  const edit = (mark, text) => ({ mark: String(mark), text, work, replaces: [], save: nextSave() });
  const edits = Object.fromEntries(Object.entries(marks).map(([part, mark]) => [`part ${part}`, edit(mark, "")]));
  if (points) edits.points = edit(points, comments.join("\n"));
  else if (comments.length) edits.comment = edit("", comments.join("\n"));
  store(itemOf(entry), { edits, saved });
}

// Returns this browser's edit if the class has not read it yet.
function pending(entry, subject) {
  const edit = recordOf(entry).edits[subject];
  return edit?.save > lastSaveInClass ? edit : undefined;
}

const valueOf = (entry, subject) => pending(entry, subject) ?? entry.given[subject] ?? NOTHING;

// Returns the other points that someone has given without this browser's marker seeing them.
function unseenRival(entry, subject) {
  const edit = pending(entry, subject), given = entry.given[subject];
  const differs = edit && given?.mark && given.browser !== browser && asCell(edit.mark) !== asCell(given.mark);
  return differs && given.ids.some(id => !edit.replaces.includes(id)) ? given : undefined;
}

function setValue(entry, subject, change) {
  const { edits } = recordOf(entry), { mark, text } = { ...valueOf(entry, subject), ...change };
  const replaces = [...new Set([...edits[subject]?.replaces ?? [], ...entry.given[subject]?.ids ?? []])];
  edits[subject] = { mark, text, work: entry.work, replaces, save: nextSave() };
  storeUndoably(itemOf(entry), { edits, saved: false });
}

// Each step has the student who was shown, and the earlier content of each item that it changed.
const undoSteps = [];
const beginStep = entry => undoSteps.push({ entry, items: new Map() });

function storeUndoably(name, value) {
  const { items } = undoSteps.at(-1);
  if (!items.has(name)) items.set(name, stored(name, null));
  store(name, value);
}

function undoStep() {
  const step = undoSteps.pop();
  step?.items.forEach((value, name) => store(name, value));
  return step?.entry;
}

const numberIn = text => /^[+-]?(\d+[.,]?|\d*[.,]\d\d?)$/.test(text.trim()) ? Number(text.replace(",", ".")) : NaN;
const asCell = mark => Array.isArray(mark) ? mark.join(" + ") : mark.trim() && numberIn(mark);

// Says what is wrong with a value, or returns "" if it can be saved.
function problemWith(subject, { mark, text }) {
  const { least, most, rubric = {}, task } = subjects[subject] ?? {};
  if (most === undefined) return "";
  if (Array.isArray(mark)) {
    const gone = mark.find(item => !Object.hasOwn(rubric, item));
    return gone ? `The rubric no longer has the item ${gone}. Give this mark again.` : "";
  }
  if (!mark.trim()) return text.trim() ? "Type the points that this reason is for, or delete it." : "";
  if (!(numberIn(mark) >= least && numberIn(mark) <= most)) return `Type a number from ${least} to ${most}, with at most two decimals.`;
  return task && !text.trim() ? "Give a reason. The student reads it." : "";
}

function problemOf(entry, subject) {
  const edit = pending(entry, subject), rival = unseenRival(entry, subject);
  if (rival) return `${rival.marker} gave ${asCell(rival.mark)}, which you had not seen. Keep yours, or type another.`;
  return edit ? problemWith(subject, edit) : "";
}

const firstProblem = entry => Object.keys(subjects).find(subject => problemOf(entry, subject));

// Returns the edits that belong in the file. If the saved file was corrected by hand, the correction is kept.
function editsToSave(entry) {
  return Object.entries(recordOf(entry).edits).flatMap(([subject, edit]) => {
    const given = entry.given[subject];
    if (!(subject in subjects || subject.startsWith("flag "))) return [];
    if (pending(entry, subject)) return [[subject, edit]];
    if (!given) return [];
    return [[subject, given.browser === browser ? { ...edit, mark: given.mark, text: given.text } : edit]];
  });
}

// The manual parts and the comment share a row. Points have a row of their own, on which the comment is their reason.
function rowsOf(entry) {
  const rows = new Map();
  for (const [subject, { mark, text, work, replaces }] of editsToSave(entry)) {
    const cell = asCell(mark);
    const { heading, task } = subjects[subject] ?? {}, cells = {};
    if (subject.startsWith("flag ")) cells["dealt with"] = text;
    else if (text.trim()) cells.comment = text.trim();
    if (cell !== "") Object.assign(cells, { [heading]: cell, task });
    if (!Object.values(cells).some(value => value !== "") && !replaces.length) continue;
    const key = subject === "comment" || subject.startsWith("part ") ? work : subject;
    const row = rows.get(key) ?? { "marked work": `files ${work}`, replaces: [] };
    rows.set(key, { ...row, ...cells, replaces: [...row.replaces, ...replaces] });
  }
  return [...rows.values()].map(row => ({ ...row, replaces: row.replaces.join("; ") }));
}

// The file has all that was entered in this browser, whichever share is shown, and nothing that others entered.
function save(fileName, marker) {
  const rows = entries.flatMap(entry => entry.members.flatMap(([student, id]) => rowsOf(entry).map(row => ({ student, id, ...row }))));
  // Even with no marks there is a row, so that this save replaces the earlier ones.
  const stamped = (rows.length ? rows : [{}]).map(row => ({ ...row, marker, "saved from": `browser ${browser} save ${nextSave()}` }));
  const quoted = cell => typeof cell === "number" ? cell : cell && `"${cell.replace(new RegExp(data.formula, "g"), "'").replaceAll('"', '""')}"`;
  const lines = [data.columns, ...stamped.map(row => data.columns.map(column => quoted(row[column])))];
  const file = new Blob(["\ufeff", ...lines.map(line => `${line.join(",")}\r\n`)], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: fileName }).click();
  store("saves", nextSave());
  unsaved().forEach(entry => store(itemOf(entry), { ...recordOf(entry), saved: true }));
  undoSteps.length = 0; // An undo would bring back an edit that seems to have been saved already.
}

addEventListener("beforeunload", event => {
  if (unsaved().length) event.preventDefault();
});
