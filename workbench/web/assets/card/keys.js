// The keyboard.

// Goes by the key's place where the layout has no Latin letter or plain digit on it.
function keyName(event) {
  const typed = event.key.toLowerCase();
  const place = /^(?:Digit|Key)(\w)$/.exec(event.code);
  return place && !/^[a-z0-9]$/.test(typed) ? place[1].toLowerCase() : typed;
}

function noteAction(desk, event) {
  if (event.isComposing) return null;
  if (event.key === "Enter" && !event.shiftKey) return () => desk.finishNote();
  return event.key === "Escape" ? () => desk.leaveNote() : null;
}

function cardAction(desk, event) {
  const key = keyName(event);
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" ? () => desk.undo() : null;
  const option = desk.question?.options.find(({ keys }) => keys.includes(key));
  if (option) return () => desk.answer(option.value, key);
  return {
    s: () => desk.skip(),
    w: () => desk.writeNote(),
    u: () => desk.undo(),
    escape: () => desk.resume(),
    arrowleft: () => desk.back(),
    arrowright: () => desk.forward(),
    arrowup: () => desk.view.scroll(-1),
    arrowdown: () => desk.view.scroll(1),
  }[key];
}

function onKey(desk, event) {
  const target = event.composedPath()[0];
  const inNote = target === desk.view.note;
  if (!inNote && target.closest?.("input, textarea, select, [role=menu], [role=grid]")) return;
  const action = inNote ? noteAction(desk, event) : cardAction(desk, event);
  // Streamlit has single-letter shortcuts of its own, and cannot tell that a note is being typed.
  if (inNote || action) event.stopPropagation();
  if (!action) return;
  event.preventDefault();
  // A held key scrolls on, but answers once.
  if (!event.repeat || event.key === "ArrowUp" || event.key === "ArrowDown") action();
}
