// Diagrams arrive as code. The server draws them one at a time, while typing goes on.

// The drawings, each a `Drawing` of diagrams.py, by the diagram's text.
let drawings = new Map();
let awaitedDiagram = null;
// Enough of a text for the server to see that it is over the limit.
const LONGEST_DIAGRAM = 110_000;
// The picture that each diagram's element shows, which stays while its text is mistyped.
const shownDrawings = new WeakMap();

function showDiagrams() {
  const known = drawings;
  drawings = new Map();
  for (const diagram of content.querySelectorAll(".diagram")) {
    const text = diagram.querySelector("code").textContent.slice(0, LONGEST_DIAGRAM);
    const drawing = known.get(text);
    if (drawing) {
      drawings.set(text, drawing);
      if (!drawing.is_mistyped) shownDrawings.set(diagram, drawing);
      const textContent = messageOf(drawing, diagram);
      setChild(diagram, "p", textContent && { textContent, className: drawing.error && "error" });
    } else if (awaitedDiagram === null) {
      awaitedDiagram = text;
      post({ type: "draw", text });
    }
    const { width, height, [root.dataset.theme]: src } = shownDrawings.get(diagram) ?? {};
    const picture = setChild(diagram, "picture", src && {});
    if (picture) setChild(picture, "img", { src, width, height, alt: text.trim() });
  }
}

/** What is wrong with a drawing, and on which line of the document. */
function messageOf({ error, line, notice }, diagram) {
  if (line === null) return error || notice;
  const position = sections.findIndex(({ element }) => element.contains(diagram));
  const mark = marksOf(sections[position]).find(([, element]) => element === diagram);
  // A diagram in an embedded note has no mark.
  if (!mark) return `Line ${line + 1} of the diagram: ${error}`;
  return `Line ${firstLineOf(position) + mark[0] + line + 1}: ${error}`;
}

function receiveDrawing({ text, drawing }) {
  if (text !== awaitedDiagram) return;
  awaitedDiagram = null;
  drawings.set(text, drawing);
  showDiagrams();
}

/** Creates or updates the child with this tag, and returns it. Without properties, removes it. */
function setChild(parent, tag, properties) {
  let element = parent.querySelector(`:scope > ${tag}`);
  if (!properties) return element?.remove();
  if (!element) {
    element = document.createElement(tag);
    additions.add(element);
    parent.insertBefore(element, parent.querySelector(":scope > p"));
  }
  for (const [name, value] of Object.entries(properties)) {
    if (element[name] !== value) element[name] = value;
  }
  return element;
}
