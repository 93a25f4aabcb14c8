// The keyboard. In a box, keys only type. Outside one, a digit begins a mark and a letter is a shortcut.
const LETTERS = [..."qwertyiopagjklzvbm"]; // The other letters are commands.
const FREE_KEYS = [...LETTERS, ...LETTERS.map(letter => letter.toUpperCase())];
const itemButtons = all("[data-item]");
const keyLabel = key => key ? (key === key.toUpperCase() ? "⇧" : "") + key.toUpperCase() : "click";
itemButtons.forEach((button, index) => { $("kbd", button).textContent = keyLabel(FREE_KEYS[index]); });

function selectField(field) {
  currentField = field;
  refresh();
  field?.scrollIntoView({ block: "nearest" });
}

function moveField(distance) {
  const stops = all("#tasks .field:not([hidden]), #parts .field"), place = stops.indexOf(currentField);
  selectField(place < 0 ? stops.at(distance < 0 ? -1 : 0) : stops[place + distance] ?? currentField);
}

// After the last field none is selected, so that a further digit cannot overwrite a mark.
function nextField() {
  const stops = all(".field:not([hidden])", currentField.parentElement);
  selectField(stops[stops.indexOf(currentField) + 1]);
}

function typeInto(box) {
  box.focus();
  box.select();
}

function giveFullMarks() {
  giveMark(currentField, String(subjects[currentField.dataset.subject].most));
  const reason = $("[name=text]", currentField);
  if (reason) reason.focus();
  else nextField();
}

function nextNotDone() {
  const place = shown.indexOf(current);
  moveTo([...shown.slice(place + 1), ...shown.slice(0, place)].find(entry => !isDone(entry)));
}

function dealWithNextFlag() {
  const flag = current.flags.find(each => !isDealtWith(current, each));
  if (flag) toggleFlag(flag);
}

function shortcut(key) {
  const always = { s: saveFile, u: undo, x: () => view.flagged.click(), h: () => view.anonymous.click() };
  if (Object.hasOwn(always, key) || !current) return always[key];
  const place = FREE_KEYS.indexOf(key), button = itemButtons[place];
  if (button) {
    return () => {
      button.click();
      button.scrollIntoView({ block: "nearest" });
    };
  }
  const comment = place >= 0 && keptComments()[place - itemButtons.length];
  if (comment) return () => toggleComment(comment);
  return {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: () => moveField(-1),
    ArrowDown: () => moveField(1),
    Backspace: () => say("Press U to undo, or Delete to clear the selected mark."),
    n: nextNotDone,
    c: beginComment,
    d: dealWithNextFlag,
    ...currentField && { f: giveFullMarks, Enter: nextField, Delete: () => giveMark(currentField, "") },
  }[key];
}

// Returns what a key does in a box, if it does not type.
function inBox(key, box) {
  const field = box.closest(".field");
  if (!field) return key === "Enter" || key === "Escape" ? () => box.blur() : undefined;
  const { subject } = field.dataset, reason = $("[name=text]", field);
  const leave = then => () => {
    if (box.name === "mark" && reason && !Number.isNaN(numberIn(box.value)) && key === "Enter") return reason.focus();
    if (problemOf(current, subject)) return pointAtProblem();
    box.blur();
    then();
  };
  return {
    Escape: () => {
      box.blur();
      if (typingStep && typingStep === undoSteps.at(-1)) undo();
    },
    Enter: leave(() => subject === "comment" ? keepComment(box) : currentField && nextField()),
    ...box.name === "mark" && { ArrowUp: leave(() => moveField(-1)), ArrowDown: leave(() => moveField(1)) },
  }[key];
}

addEventListener("keydown", event => {
  if (event.isComposing || event.altKey) return;
  // Shift, and not Caps Lock, tells one shortcut from another.
  const key = event.key.length > 1 ? event.key : event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const box = event.target.closest("textarea, input:not([type=checkbox])");
  let action;
  if (event.ctrlKey || event.metaKey) action = { s: saveFile, z: undo }[key];
  else if (box) action = event.shiftKey ? undefined : inBox(key, box);
  else if (key === "Enter" && event.target.closest("button, summary, a")) return;
  else if (current && /^[\d.,+-]$/.test(key)) {
    const field = "+-".includes(key) ? fieldOf("points") : currentField;
    if (field && !event.repeat) return typeInto($("[name=mark]", field)); // The key goes on into the box.
    action = () => say("No mark is selected. Press → for the next student, or ↑ to change a mark.");
  } else action = shortcut(key) ?? (FREE_KEYS.includes(key) ? undefined : shortcut(key.toLowerCase()));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) action(); // A key that is held down must not act again and again.
});
