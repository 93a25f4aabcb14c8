// Comments that the marker keeps for reuse. Each is a line of the student's comment.
// A deleted one leaves a gap in the list, so that the others keep their keys.
const keptComments = () => stored("comments", []);
const commentBox = $("[name=text]", fieldOf("comment"));
const commentLines = entry => valueOf(entry, "comment").text.split("\n").map(line => line.trim()).filter(Boolean);
const setCommentLines = (entry, lines) => setValue(entry, "comment", { text: [...new Set(lines)].join("\n") });

function toggleComment(comment) {
  const lines = commentLines(current);
  act(() => setCommentLines(current, lines.includes(comment) ? lines.filter(line => line !== comment) : [...lines, comment]));
  commentBox.scrollIntoView({ block: "nearest" });
}

function beginComment() {
  commentBox.focus();
  if (commentBox.value.trim()) commentBox.value = `${commentBox.value.trimEnd()}\n`;
  commentBox.setSelectionRange(commentBox.value.length, commentBox.value.length);
}

// Keeps the line that the cursor is on.
function keepComment(box) {
  const line = box.value.split("\n")[box.value.slice(0, box.selectionStart).split("\n").length - 1].trim();
  const kept = keptComments();
  if (line && !kept.includes(line)) {
    kept[[...kept, null].indexOf(null)] = line;
    store("comments", kept);
  }
  refresh();
}

// The new wording goes to every student to whom this browser gave the comment. Deleting one changes no student.
function replaceComment(index, wording) {
  const kept = keptComments(), old = kept[index];
  act(() => {
    storeUndoably("comments", kept.with(index, kept.includes(wording) ? null : wording));
    for (const entry of wording ? entries : []) {
      const lines = recordOf(entry).edits.comment ? commentLines(entry) : [];
      if (lines.includes(old)) setCommentLines(entry, lines.map(line => line === old ? wording : line));
    }
  });
}

function keptCommentRow(index) {
  const row = $("#kept-comment").content.firstElementChild.cloneNode(true), [toggle, edit, remove] = row.children;
  $("kbd", row).textContent = keyLabel(FREE_KEYS[itemButtons.length + index]);
  toggle.addEventListener("click", () => toggleComment(keptComments()[index]));
  remove.addEventListener("click", () => replaceComment(index, null));
  edit.addEventListener("click", () => {
    const old = keptComments()[index], wording = prompt("Reword this comment for everyone to whom you gave it:", old)?.trim();
    if (wording && wording !== old) replaceComment(index, wording);
  });
  return row;
}

function refreshKeptComments() {
  const kept = keptComments(), list = $("#comments"), lines = commentLines(current);
  while (list.children.length < kept.length) list.append(keptCommentRow(list.children.length));
  [...list.children].forEach((row, index) => {
    row.hidden = !kept[index];
    if ($("span", row).textContent !== kept[index]) $("span", row).textContent = kept[index];
    row.firstElementChild.setAttribute("aria-pressed", lines.includes(kept[index]));
  });
}
