// Keeps a marker's work in the browser, and writes it as a file for --adjust.
const data = JSON.parse(document.getElementById("data").textContent);
const { parts, entries } = data;

// Each student has an item of their own, so that two open tabs do not overwrite each other's work.
const itemName = name => `kmeans-lab/${data.class}/${name}`;
const stored = (name, fallback) => JSON.parse(localStorage.getItem(itemName(name))) ?? fallback;
const store = (name, value) => localStorage.setItem(itemName(name), JSON.stringify(value));

const given = entry => stored(`student/${entry.key}`, { marks: {}, comments: [], points: null, saved: true });
const markOf = (entry, part) => given(entry).marks[part.name] ?? entry.applied[part.name];
const hasAny = own => Object.keys(own.marks).length > 0 || own.comments.length > 0 || own.points !== null;
const isMarked = entry => parts.length ? parts.every(part => markOf(entry, part) !== undefined) : hasAny(given(entry));
const unsaved = () => entries.filter(entry => !given(entry).saved);

function change(entry, edit) {
  const own = given(entry);
  edit(own);
  store(`student/${entry.key}`, { ...own, work: entry.work, saved: false });
}

// The file has all that was entered in this browser, whichever share is shown, and nothing that others entered.
function save(fileName) {
  const text = cell => `"${cell.replace(new RegExp(data.formula, "g"), "'").replaceAll('"', '""')}"`;
  const rows = [["student", "id", ...parts.map(part => part.heading), "points", "comment"]];
  for (const entry of entries) {
    const own = given(entry);
    for (const member of hasAny(own) ? entry.members : []) {
      const marks = [...parts.map(part => own.marks[part.name] ?? ""), own.points ?? ""];
      rows.push([...member.map(text), ...marks, text(own.comments.join("\n"))]);
    }
  }
  const file = new Blob(["\ufeff", ...rows.map(row => `${row.join(",")}\r\n`)], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: fileName }).click();
  unsaved().forEach(entry => store(`student/${entry.key}`, { ...given(entry), saved: true }));
}

addEventListener("beforeunload", event => {
  if (unsaved().length) event.preventDefault();
});
