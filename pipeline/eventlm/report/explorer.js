"use strict";
const byId = id => document.getElementById(id);
const { about, scripts, figures, colours } = JSON.parse(byId("data").textContent);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const figureSteps = () => [...byId("figure").querySelectorAll(".step")];
const figureStep = index => byId("figure").querySelector(`[data-step="${index}"]`);
let shown = null; // the index of the script that is drawn

// Strings become text nodes, so nothing from the corpus is read as HTML.
function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

// The address holds the whole state, so that Back, reloading and bookmarks work.
function state() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const index = (name, list) =>
    /^\d+$/.test(fields.get(name)) && Number(fields.get(name)) < list.length ? Number(fields.get(name)) : null;
  const script = index("script", scripts);
  return { query: fields.get("query") ?? "", script, step: index("step", scripts[script]?.steps ?? []) };
}

function address(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== null && value !== ""))}`;
}

function go(changes, { replace = false } = {}) {
  const next = address({ ...state(), ...changes });
  history[replace || next === location.hash ? "replaceState" : "pushState"](null, "", next);
  show();
}

const searchable = scripts.map(script => folded([
  script.title,
  ...script.steps.flatMap(step => [step.phrase, step.lemma, ...step.paraphrases]),
  ...script.roles.flatMap(role => [role.name, ...role.fillers]),
].join(" ")));

// The scripts that hold every word, those with more of them in the title first.
function matches(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const inTitle = index => words.filter(word => folded(scripts[index].title).includes(word)).length;
  return [...scripts.keys()]
    .filter(index => words.every(word => searchable[index].includes(word)))
    .sort((a, b) => inTitle(b) - inTitle(a));
}

const sizeOf = script => `${counted(script.documents, "document")} · ${counted(script.steps.length, "step")}`;
const entries = scripts.map((script, index) => {
  const link = element("a", [
    element("b", script.title),
    element("small", script.steps.map(step => step.lemma).join(", ")),
    element("small", sizeOf(script)),
  ]);
  link.onclick = event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openScript(index);
  };
  return element("li", link);
});

function openScript(index) {
  go({ script: index, step: null });
  scrollTo(0, 0);
  byId("title").focus({ preventScroll: true });
}

function openStep(index) {
  // One Back leaves the evidence, however many steps were read.
  go({ script: shown, step: index }, { replace: state().step !== null });
  figureStep(index).scrollIntoView({ block: "nearest", inline: "nearest" });
}

function closeStep() {
  const { step } = state();
  go({ step: null }, { replace: true });
  figureStep(step).focus();
}

function showList(found, query, current) {
  if (byId("search").value !== query) byId("search").value = query;
  byId("count").textContent =
    !scripts.length ? "No recurring script was found in this corpus."
    : !found.length ? "No script here matches."
    : `${query.trim() ? `${found.length} of ` : ""}${counted(scripts.length, "script")}`;
  byId("no-match").hidden = found.length > 0;
  for (const [index, { firstChild: link }] of entries.entries()) {
    link.href = address({ query, script: index });
    link.ariaCurrent = index === current ? "true" : null;
  }
  // Putting the same entries back would lose the focus and the scroll position.
  const list = byId("list");
  if (found.length !== list.children.length || found.some((index, n) => list.children[n] !== entries[index]))
    list.replaceChildren(...found.map(index => entries[index]));
}

function showFigure(index) {
  const script = scripts[index];
  const svg = new DOMParser().parseFromString(figures[index], "image/svg+xml").documentElement;
  const width = Number(svg.getAttribute("width"));
  // Smaller than this the text is hard to read, so the figure scrolls instead.
  Object.assign(svg.style, { minWidth: `${0.67 * width}px`, maxWidth: `${1.08 * width}px` });
  svg.querySelector("title").remove();
  Object.assign(svg, { role: "group", ariaLabel: "The script's steps" });
  byId("title").textContent = script.title;
  byId("size").textContent = sizeOf(script) + (script.steps.length ? " · Choose a step to read its sentences." : "");
  byId("caution").textContent = script.note;
  byId("figure").hidden = !script.steps.length;
  byId("figure").replaceChildren(svg);
  for (const box of figureSteps()) {
    const number = Number(box.dataset.step), step = script.steps[number];
    const ariaLabel = `${step.phrase}, ${counted(step.documents, "document")}${step.is_seed ? ", the seed" : ""}`;
    Object.assign(box, { role: "button", tabIndex: 0, ariaLabel, onclick: () => openStep(number) });
    box.onkeydown = event => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      openStep(number);
    };
  }
}

function marked(text, role) {
  const mark = element("mark", text);
  if (role !== null) {
    [mark.style.color, mark.style.background] = colours[role % colours.length];
    mark.dataset.role = role + 1;
  }
  return mark;
}

function quotation({ text, marks }) {
  if (text === null) return element("p", "The sentence's text is not stored.", { className: "note" });
  const characters = [...text], pieces = []; // offsets count code points
  let done = 0;
  for (const { start, end, role } of [...marks].sort((a, b) => a.start - b.start)) {
    const from = Math.max(start, done), words = characters.slice(from, end).join("");
    if (!words) continue;
    pieces.push(characters.slice(done, from).join(""), marked(words, role));
    done = end;
  }
  return element("blockquote", [...pieces, characters.slice(done).join("")]);
}

function factsOf(script, index) {
  const step = script.steps[index];
  const isPlaced = script.steps.length === 1 || script.order.some(edge => edge.before === index || edge.after === index);
  return [
    `In ${counted(step.documents, "document")}.`,
    step.paraphrases.length && `Also told as: ${step.paraphrases.join(", ")}.`,
    !isPlaced && "The evidence does not settle its place in time.",
  ].filter(Boolean).join(" ");
}

// The arrows' counts, and the graph for a reader who cannot see it.
function relationsOf(script, index) {
  const phrase = other => script.steps[other].phrase;
  const neighbours = (here, there) => script.order.filter(edge => edge[here] === index)
    .map(edge => `${phrase(edge[there])} (${counted(edge.documents, "document")})`);
  const alternatives = script.branches.filter(branch => branch.includes(index)).flat().filter(other => other !== index);
  return Object.entries({
    "Comes after": neighbours("after", "before"),
    "Comes before": neighbours("before", "after"),
    "An alternative to": alternatives.map(phrase),
  }).flatMap(([name, items]) => items.length ? [element("dt", name), ...items.map(item => element("dd", item))] : []);
}

function showEvidence(script, index) {
  const step = script.steps[index];
  byId("evidence").hidden = !step;
  if (!step) return;
  for (const box of figureSteps()) box.ariaPressed = String(box === figureStep(index));
  const phrase = step.parts.length ? step.parts.flatMap(part => [marked(part.text, part.role), " "]) : step.phrase;
  byId("step").replaceChildren(element("h3", phrase), element("p", factsOf(script, index), { className: "note" }));
  byId("relations").replaceChildren(...relationsOf(script, index));
  byId("quotes").replaceChildren(...step.evidence.map(quote => element("li", [
    quotation(quote),
    element("cite", ["Document ", element("bdi", String(quote.document)), `, sentence ${quote.sentence}`]),
  ])));
  if (!step.evidence.length) byId("quotes").append(element("li", "No sentence is quoted.", { className: "note" }));
  byId("evidence").scrollTop = 0;
}

function show() {
  const { query, script, step } = state(), found = matches(query);
  const index = script ?? found[0] ?? null, hadFocus = document.activeElement;
  const wasShown = byId("figure").getClientRects().length ? shown : null;
  document.title = `eventlm: ${scripts[script]?.title ?? "scripts"}`;
  document.body.classList.toggle("script-open", script !== null);
  document.body.classList.toggle("step-open", step !== null);
  document.querySelector("main").hidden = index === null;
  byId("all").href = address({ query });
  showList(found, query, index);
  if (index !== null) {
    if (index !== shown) showFigure(index);
    const chosen = step ?? Math.max(0, scripts[index].steps.findIndex(step => step.is_seed));
    showEvidence(scripts[index], chosen);
    if (index !== wasShown) centreFigureOn(figureStep(chosen));
  }
  // On a phone, leaving a script hides what had the focus.
  if (script === null && !hadFocus.getClientRects().length) entries[shown]?.firstChild.focus();
  shown = index;
}

function centreFigureOn(box) {
  noteWidth();
  if (!box) return;
  const { left, width } = box.getBoundingClientRect(), frame = byId("figure").getBoundingClientRect();
  byId("figure").scrollLeft += left + width / 2 - (frame.left + frame.width / 2);
}

function noteWidth() {
  const margin = 8; // hiding only this hides nothing
  byId("wider").hidden = byId("figure").scrollWidth <= byId("figure").clientWidth + margin;
}

function save(text, extension, type) {
  const words = folded(scripts[shown].title).match(/[a-z0-9]+/g) ?? ["script"];
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", [], { href, download: `${words.join("-").slice(0, 60)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function moveWithArrows(container, stops) {
  container.addEventListener("keydown", event => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key], all = stops();
    const next = move && all.includes(event.target) && all[all.indexOf(event.target) + move];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

byId("about").textContent = about;
byId("search").oninput = event => go({ query: event.target.value, script: null, step: null }, { replace: state().script === null });
byId("search").form.onsubmit = event => {
  event.preventDefault();
  const [first] = matches(state().query);
  if (first !== undefined) openScript(first);
};
byId("close").onclick = closeStep;
byId("save-svg").onclick = () => save(figures[shown], "svg", "image/svg+xml");
byId("save-json").onclick = () => save(`${JSON.stringify(scripts[shown], null, 2)}\n`, "json", "application/json");
moveWithArrows(document.querySelector("nav"), () => [byId("search"), ...byId("list").querySelectorAll("a")]);
moveWithArrows(byId("figure"), figureSteps);
addEventListener("keydown", event => {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && state().step !== null) closeStep();
  if (event.key === "/") {
    event.preventDefault();
    if (!byId("search").getClientRects().length) go({ script: null, step: null });
    byId("search").select();
    byId("search").focus();
  }
});
addEventListener("popstate", show);
addEventListener("resize", noteWidth);
show();
