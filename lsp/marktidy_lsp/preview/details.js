// Keeps each `details` element open or closed as the reader left it.
//
// Their elements do not last: a half-typed fence above swallows them, and so does loading the page
// again. So each choice also describes its element: {open, summary, start, rank, element}.

let choices = [];
const MOST_CHOICES = 200;

function describe(details) {
  const summary = details.querySelector(":scope > summary")?.textContent ?? "";
  const text = details.textContent.trimStart().slice(summary.trimStart().length);
  return { summary, start: text.trim().slice(0, 80), element: details };
}

function choose(details, open) {
  details.open = open;
  const rank = [...content.querySelectorAll("details")].indexOf(details);
  choices = choices.filter(({ element }) => element !== details).slice(-MOST_CHOICES);
  choices.push({ ...describe(details), rank, open });
  rememberChoices();
}

/** Opens the `details` around an element, but not one whose summary it is in. */
function openAround(element) {
  for (let inner = element; inner.parentElement; inner = inner.parentElement) {
    const outer = inner.parentElement;
    if (outer.localName === "details" && !outer.open && inner.localName !== "summary") choose(outer, true);
  }
}

function rememberChoices() {
  memory.write(choices.map(({ element, ...choice }) => choice));
}

function applyChoices() {
  if (!choices.length) return;
  const all = [...content.querySelectorAll("details")];
  const free = new Set(all.map((details, rank) => ({ ...describe(details), rank })));
  const isAlone = (one) => ![...free].some((other) => other !== one && other.summary === one.summary);
  // The tests of whether a choice is about an element, the surest first.
  const matchers = [
    (a, b) => a.summary === b.summary && a.start === b.start && a.element === b.element,
    (a, b) => a.summary === b.summary && a.start === b.start && a.rank === b.rank,
    (a, b) => a.summary === b.summary && a.start === b.start,
    (a, b) => (a.summary === b.summary || a.start === b.start) && a.element === b.element,
    (a, b) => a.summary === b.summary && !("element" in a) && isAlone(b),
  ];
  const waiting = new Set(choices);
  for (const matches of matchers) {
    for (const choice of waiting) {
      const found = [...free].find((one) => matches(choice, one));
      if (!found) continue;
      free.delete(found);
      waiting.delete(choice);
      Object.assign(choice, found).element.open = choice.open;
    }
  }
  for (const choice of waiting) choice.element = null;
  // One that is still being typed has no end tag yet, and would hide the open ones below it.
  for (const { element } of free) {
    if (choices.some((choice) => choice.open && element.contains(choice.element))) {
      element.open = true;
    }
  }
  rememberChoices();
}

function noticeToggle(event) {
  const details = event.target.closest("details");
  const wasOpen = details?.open;
  // The browser toggles it once the click has been handled.
  if (details) setTimeout(() => details.open !== wasOpen && choose(details, details.open));
}
