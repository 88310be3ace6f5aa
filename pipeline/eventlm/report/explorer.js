"use strict";
const byId = id => document.getElementById(id);
const { about, scripts, figures, forms, colours } = JSON.parse(byId("data").textContent);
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
  const fields = new URLSearchParams(location.hash.slice(1)), id = fields.get("script");
  const place = scripts.findIndex(script => script.id === id), script = place < 0 ? null : place;
  const index = (name, list) =>
    /^\d+$/.test(fields.get(name)) && Number(fields.get(name)) < list?.length ? Number(fields.get(name)) : null;
  return {
    query: fields.get("query") ?? "",
    script,
    step: index("step", scripts[script]?.steps),
    arrow: index("arrow", scripts[script]?.order),
    stale: script === null ? id : null,
  };
}

function address({ query, script = null, step = null, arrow = null }) {
  const fields = Object.entries({ query, script: scripts[script]?.id ?? null, step, arrow });
  return `#${new URLSearchParams(fields.filter(([, value]) => value !== null && value !== ""))}`;
}

function go(changes, { replace = false, mark = null } = {}) {
  const next = address({ ...state(), step: null, arrow: null, ...changes });
  history[replace || next === location.hash ? "replaceState" : "pushState"](mark, "", next);
  show();
}

// "Arrests", "arrested" and "arresting" are all cut to one stem.
const stem = word => word.replace(/(?<=...)(ing|ed|es|(?<!s)s|e)$/, "").replace(/(.)\1$/, "$1").replace(/i$/, "y");
const stems = text => (folded(text).match(/[\p{L}\p{N}]+/gu) ?? []).map(stem);
// Where a word may be found, the best place first.
const searchable = scripts.map((script, index) => [
  [script.title],
  [
    forms[index],
    ...script.steps.flatMap(step => [step.phrase, step.lemma, ...step.paraphrases]),
    ...script.roles.flatMap(role => [role.name, ...role.fillers]),
  ],
  script.steps.flatMap(step => step.evidence.map(quote => quote.text ?? "")),
].map(texts => ` ${stems(texts.join(" ")).join(" ")}`));

function matches(query) {
  const words = stems(query);
  const places = index => words.map(word => searchable[index].findIndex(text => text.includes(` ${word}`)));
  const rank = index => places(index).reduce((sum, place) => sum + place, 0);
  return [...scripts.keys()].filter(index => !places(index).includes(-1)).sort((a, b) => rank(a) - rank(b));
}

const sizeOf = script => `${counted(script.documents, "document")} · ${counted(script.steps.length, "step")}`;
const isSample = script => script.steps.some(step => step.evidence.length < step.mentions);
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
  go({ script: index });
  scrollTo(0, 0);
  byId("title").focus({ preventScroll: true });
}

const isOpen = () => state().step !== null || state().arrow !== null;

// One Back leaves the evidence, however many steps and arrows were read.
function openEvidence(chosen) {
  go({ script: shown, ...chosen }, { replace: isOpen(), mark: isOpen() ? history.state : "opened" });
}

function openStep(step) {
  openEvidence({ step });
  figureStep(step).scrollIntoView({ block: "nearest", inline: "nearest" });
}

function openArrow(arrow) {
  openEvidence({ arrow });
  figureStep(scripts[shown].order[arrow].before).scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("evidence").focus({ preventScroll: true });
}

function closeEvidence() {
  const { step, arrow } = state();
  figureStep(step ?? scripts[shown].order[arrow].before).focus();
  if (history.state === "opened") history.back();
  else go({}, { replace: true });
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
  Object.assign(svg.style, { minWidth: `${0.92 * width}px`, maxWidth: `${1.08 * width}px` });
  svg.querySelector("title").remove();
  Object.assign(svg, { role: "group", ariaLabel: "The script's steps" });
  byId("title").textContent = script.title;
  byId("size").textContent = sizeOf(script) + (script.steps.length
    ? `, counted in ${counted(script.situation_documents, "document")}. Choose a step or an arrow for its sentences.` : "");
  byId("save-csv").textContent = isSample(script) ? "Save a sample of the evidence" : "Save all the evidence";
  byId("save-csv").title = isSample(script) ? "eventlm scripts ID --evidence FILE writes all of it" : "";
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
  // The keyboard reaches an arrow through the evidence of either of its steps.
  for (const line of svg.querySelectorAll(".order")) {
    const target = line.querySelector("path").cloneNode();
    target.classList.add("target");
    line.append(target);
    line.onclick = () => openArrow(arrowOf(script, line));
  }
}

const arrowOf = (script, { dataset }) =>
  script.order.findIndex(edge => edge.before === Number(dataset.before) && edge.after === Number(dataset.after));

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
    step.evidence.length < step.mentions && `Quoted: ${step.evidence.length} of ${counted(step.mentions, "mention")}.`,
    step.paraphrases.length && `Also told as: ${step.paraphrases.join(", ")}.`,
    !isPlaced && "The evidence does not settle its place in time.",
  ].filter(Boolean).join(" ");
}

const votesOf = edge => `${counted(edge.documents, "document")} for, ${edge.against.toLocaleString("en")} against`;

// The arrows' counts, and the graph for a reader who cannot see it.
function relationsOf(script, index) {
  const phrase = other => script.steps[other].phrase;
  const neighbours = (here, there) => script.order.filter(edge => edge[here] === index)
    .map(edge => element("button", `${phrase(edge[there])} (${votesOf(edge)})`, {
      onclick: () => openArrow(script.order.indexOf(edge)),
    }));
  const alternatives = script.branches.filter(branch => branch.includes(index)).flat().filter(other => other !== index);
  return Object.entries({
    "Comes after": neighbours("after", "before"),
    "Comes before": neighbours("before", "after"),
    "An alternative to": alternatives.map(phrase),
  }).flatMap(([name, items]) => items.length ? [element("dt", name), ...items.map(item => element("dd", item))] : []);
}

function citation({ document: name, sentence, metadata }) {
  const values = Object.entries(metadata).flatMap(([column, value]) =>
    [" · ", element("bdi", `${column}: ${[...String(value)].slice(0, 80).join("")}`)]);
  return element("cite", ["Document ", element("bdi", String(name)), `, sentence ${sentence}`, ...values]);
}

function showStep(script, index) {
  const step = script.steps[index];
  const phrase = step.parts.length ? step.parts.flatMap(part => [marked(part.text, part.role), " "]) : step.phrase;
  byId("step").replaceChildren(element("h3", phrase), element("p", factsOf(script, index), { className: "note" }));
  byId("relations").replaceChildren(...relationsOf(script, index));
  byId("quotes").replaceChildren(...step.evidence.map(quote => element("li", [quotation(quote), citation(quote)])));
  if (!step.evidence.length) byId("quotes").append(element("li", "No sentence is quoted.", { className: "note" }));
}

const CUES = {
  word: "A word of the sentence gives the order.",
  date: "A date gives the order.",
  tense: "The tenses give the order.",
  telling: "The text tells them in this order.",
};

function showArrow(script, edge) {
  const [before, after] = [edge.before, edge.after].map(step => script.steps[step].phrase);
  const items = (title, quotes) => quotes.map((quote, n) => element("li", [
    ...(n ? [] : [element("h4", title)]),
    element("p", CUES[quote.cue], { className: "note" }),
    ...(quote.then.sentence === quote.sentence
      ? [quotation({ text: quote.text, marks: [...quote.marks, ...quote.then.marks] })]
      : [quotation(quote), element("p", "and later:", { className: "note" }), quotation(quote.then)]),
    citation(quote),
  ]));
  byId("step").replaceChildren(element("h3", `${before} → ${after}`), element("p", `${votesOf(edge)}.`, { className: "note" }));
  byId("relations").replaceChildren();
  byId("quotes").replaceChildren(...items("For", edge.evidence), ...items("Against", edge.evidence_against));
}

function showEvidence(script, step, arrow) {
  byId("evidence").hidden = !script.steps.length;
  if (!script.steps.length) return;
  for (const box of figureSteps()) box.ariaPressed = String(arrow === null && box === figureStep(step));
  for (const line of byId("figure").querySelectorAll(".order")) line.ariaPressed = String(arrowOf(script, line) === arrow);
  if (arrow === null) showStep(script, step);
  else showArrow(script, script.order[arrow]);
  byId("evidence").scrollTop = 0;
}

function show() {
  const { query, script, step, arrow, stale } = state(), found = matches(query);
  const index = stale === null ? script ?? found[0] ?? null : null, hadFocus = document.activeElement;
  const wasShown = byId("figure").getClientRects().length ? shown : null;
  document.title = `eventlm: ${scripts[script]?.title ?? "scripts"}`;
  document.body.classList.toggle("script-open", script !== null);
  document.body.classList.toggle("step-open", isOpen());
  document.querySelector("main").hidden = index === null;
  byId("stale").hidden = stale === null;
  byId("stale").textContent = stale === null ? "" : `The script “${stale}” is not in this file.`;
  byId("all").href = address({ query });
  showList(found, query, index);
  if (index !== null) {
    if (index !== shown) showFigure(index);
    const chosen = step ?? Math.max(0, scripts[index].steps.findIndex(step => step.is_seed));
    showEvidence(scripts[index], chosen, arrow);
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
  const margin = 8; // pixels of overflow that are too few to mention
  byId("wider").hidden = byId("figure").scrollWidth <= byId("figure").clientWidth + margin;
}

function save(text, extension, type) {
  const words = folded(scripts[shown].title).match(/[a-z0-9]+/g) ?? ["script"];
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", [], { href, download: `${words.join("-").slice(0, 60)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A spreadsheet would run a cell that opens like a formula.
const asText = value => typeof value === "string" && /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
const cell = value => `"${String(asText(value) ?? "").replaceAll('"', '""')}"`;

function saveEvidence() {
  const script = scripts[shown];
  const columns = [...new Set(script.steps.flatMap(step => step.evidence.flatMap(quote => Object.keys(quote.metadata))))];
  const rows = script.steps.flatMap((step, number) => step.evidence.map(quote =>
    [number, step.phrase, quote.document, quote.sentence, quote.text, ...columns.map(column => quote.metadata[column])]));
  const lines = [["step", "phrase", "document", "sentence", "text", ...columns], ...rows].map(row => row.map(cell).join(","));
  save(`\ufeff${lines.join("\n")}\n`, `${isSample(script) ? "sample" : "evidence"}.csv`, "text/csv");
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
byId("search").oninput = event => go({ query: event.target.value, script: null }, { replace: state().script === null });
byId("search").form.onsubmit = event => {
  event.preventDefault();
  const [first] = matches(state().query);
  if (first !== undefined) openScript(first);
};
byId("close").onclick = closeEvidence;
byId("save-csv").onclick = saveEvidence;
byId("save-svg").onclick = () => save(figures[shown], "svg", "image/svg+xml");
byId("save-json").onclick = () => save(`${JSON.stringify(scripts[shown], null, 2)}\n`, "json", "application/json");
moveWithArrows(document.querySelector("nav"), () => [byId("search"), ...byId("list").querySelectorAll("a")]);
moveWithArrows(byId("figure"), figureSteps);
addEventListener("keydown", event => {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && isOpen()) closeEvidence();
  if (event.key === "/") {
    event.preventDefault();
    if (!byId("search").getClientRects().length) go({ script: null });
    byId("search").select();
    byId("search").focus();
  }
});
addEventListener("popstate", show);
addEventListener("resize", noteWidth);
show();
