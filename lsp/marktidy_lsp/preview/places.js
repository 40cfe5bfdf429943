// Converts between source lines and places on the page, and scrolls to them.
// A line may have a fraction: the share of its characters that stand before the place.

/**
 * The marks of a section, each a pair of a line in the section and the element that shows it.
 * A comment holds the number of lines of the block before it, and `data-line` counts from there.
 */
function marksOf(section) {
  if (section.marks) return section.marks;
  const marks = [];
  let base = 0;
  const visit = (parent) => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.COMMENT_NODE) base += Number(node.data);
      else if (node.nodeType === Node.ELEMENT_NODE) {
        if (node.hasAttribute("data-line")) marks.push([base + Number(node.dataset.line), node]);
        visit(node);
      }
    }
  };
  visit(section.element);
  section.marks = marks;
  return marks;
}

/** A section's first line in the document. The last section, the footnotes, counts from the top. */
function firstLineOf(position) {
  if (position === sections.length - 1) return 0;
  let line = 0;
  for (let index = 0; index < position; index++) line += sections[index].lines;
  return line;
}

const topOf = (element) => element.getBoundingClientRect().top + scrollY;
const isShown = ([, element]) => element.checkVisibility();
const lineEndsIn = (text) => text.split("\n").length - 1;

/** How many lines a mark stands for. Outside code, each line has a mark of its own. */
function linesOf(element) {
  const code = element.matches("pre, .diagram") && element.querySelector("code");
  return code ? lineEndsIn(code.textContent) || 1 : 1;
}

/** The [line, offset] pairs in a section on either side of where `isAbove` turns false. */
function marksAround(section, isAbove) {
  const marks = marksOf(section);
  const above = marks.findLast((mark) => isAbove(mark) && isShown(mark));
  const below = marks.find((mark) => !isAbove(mark) && isShown(mark));
  const box = section.element.getBoundingClientRect();
  const end = below ? [below[0], topOf(below[1])] : [section.lines, box.bottom + scrollY];
  if (!above) return [[0, box.top + scrollY], end];
  return [
    [above[0], topOf(above[1])],
    [Math.min(end[0], above[0] + linesOf(above[1])), end[1]],
  ];
}

function interpolate(value, from, to, start, end) {
  const share = to > from ? (value - from) / (to - from) : 0;
  return start + (end - start) * Math.max(0, Math.min(1, share));
}

/** The section that shows a line, and the line counted from that section's start. */
function sectionAt(line) {
  let index = 0;
  let rest = line;
  while (index < sections.length - 2 && rest >= sections[index].lines) {
    rest -= sections[index++].lines;
  }
  return [sections[index], rest];
}

function offsetOf(line) {
  const [section, rest] = sectionAt(line);
  const [above, below] = marksAround(section, ([at]) => at <= rest);
  return interpolate(rest, above[0], below[0], above[1], below[1]);
}

/** The mark that shows a line of a section, if there is one. */
const markAt = (section, line) =>
  marksOf(section).findLast(([at, element]) => at <= line && line < at + linesOf(element));

/** Opens what hides the line on which the writer has just typed. */
function uncover(line) {
  const [section, rest] = sectionAt(line);
  if (!section.html.includes("<details")) return;
  const mark = markAt(section, rest);
  if (mark) openAround(mark[1]);
}

/** The offset on the page of a line in a footnote, which is shown at the end of the document. */
function offsetInFootnotes(line) {
  const notes = sections.at(-1);
  const mark = markAt(notes, line) ?? (markAt(notes, line - 1) && markAt(notes, line + 1));
  return mark && topOf(mark[1]);
}

function lineAt(offset) {
  let [low, high] = [0, sections.length - 2];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (topOf(sections[middle].element) <= offset) low = middle;
    else high = middle - 1;
  }
  const [above, below] = marksAround(sections[low], ([, element]) => topOf(element) <= offset);
  return firstLineOf(low) + interpolate(offset, above[1], below[1], above[0], below[0]);
}

/** The line of the word that a double click has selected, or of the element that it hit. */
function clickedLine({ target, pageY }) {
  const position = sections.findIndex(({ element }) => element.contains(target));
  if (position < 0) return undefined;
  const { anchorNode, anchorOffset } = getSelection();
  const before = new Range();
  before.setStart(content, 0);
  if (target.contains(anchorNode)) before.setEnd(anchorNode, anchorOffset);
  else before.setEnd(target, 0);
  const mark = marksOf(sections[position]).findLast(([, element]) => before.isPointInRange(element, 0));
  if (!mark) return Math.floor(lineAt(pageY));
  before.setStart(mark[1], 0);
  const intoCode = Math.min(lineEndsIn(before.toString()), linesOf(mark[1]) - 1);
  return firstLineOf(position) + mark[0] + intoCode;
}

// The function that scrolls to where the page should be. It runs again when pictures arrive and
// move the text, until the reader takes over.
let hold = null;
let holdsCursor = false;
let ownScroll = null;

function holdPlace(scroll, isCursor = false) {
  [hold, holdsCursor] = [scroll, isCursor];
  returnToPlace();
}

function returnToPlace() {
  if (!hold || !sections.length) return;
  hold();
  ownScroll = scrollY;
}

/** Scrolls with the editor: a panel to its top line, and a browser to keep its cursor in view. */
function follow(line) {
  if (line === null) return;
  holdPlace(() => {
    if (setup.panel) return scrollTo(scrollX, line ? offsetOf(line) : 0);
    const offset = offsetInFootnotes(line) ?? offsetOf(line);
    if (offset < scrollY || offset > scrollY + innerHeight * 0.9) {
      scrollTo(scrollX, offset - innerHeight / 3);
    }
  }, true);
}

let remembering;
addEventListener("scroll", () => {
  if (!sections.length) return;
  if (ownScroll === null || Math.abs(scrollY - ownScroll) > 1) {
    hold = ownScroll = null;
    if (setup.panel) post({ type: "scrolled", line: Math.floor(lineAt(scrollY + 1)) });
  }
  clearTimeout(remembering);
  remembering = setTimeout(rememberPlace, 200);
});

/** Keeps the place in the browser's history, by a line, which outlasts a change of layout. */
function rememberPlace() {
  clearTimeout(remembering);
  if (setup.panel || !sections.length) return;
  const line = lineAt(scrollY);
  history.replaceState({ line, shift: scrollY - offsetOf(line) }, "");
}

function showRememberedPlace() {
  const place = history.state;
  if (place) holdPlace(() => scrollTo(scrollX, offsetOf(place.line) + place.shift));
  return Boolean(place);
}

function showFragment(hash) {
  let name = hash.slice(1);
  try {
    name = decodeURIComponent(name);
  } catch {
    // A stray percent sign is part of the name.
  }
  const bare = name.replace(/^user-content-/, "");
  const target = [name, bare, bare.toLowerCase()]
    .map((one) => CSS.escape(one))
    .map((one) => one && content.querySelector(`[id="${one}"], a[name="${one}"]`))
    .find(Boolean);
  if (!target) return false;
  if (target.localName === "details" && !target.open) choose(target, true);
  openAround(target.closest("summary")?.nextElementSibling ?? target);
  // In a panel this counts as the reader's scrolling, which the editor follows.
  if (setup.panel) target.scrollIntoView();
  else holdPlace(() => target.scrollIntoView());
  return true;
}
