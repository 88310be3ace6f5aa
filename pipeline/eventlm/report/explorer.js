"use strict";
const byId = id => document.getElementById(id);
const { size, scripts, forms, colours, cues, hasList } = JSON.parse(byId("data").textContent);
const BATCH = 25; // documents that are drawn at a time
const number = count => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = counts => counts.reduce((total, count) => total + count, 0);
const joined = (items, between) => items.flatMap((item, n) => n ? [between, item] : [item]);

function percent(count, total) {
  const rounded = Math.round(100 * count / Math.max(total, 1));
  return count && !rounded ? "<1%" : `${Math.min(rounded, 100 - (count < total))}%`;
}

// "p.note" is a p of the class note. Strings become text nodes, so no corpus text is read as HTML.
function element(name, content = [], properties = {}) {
  const [tag, ...classes] = name.split("."), made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...[content].flat(Infinity).filter(Boolean));
  return made;
}
const note = content => element("p.note", content);
const section = (id, title, ...content) => element("section", [element("h2", title), content], { id });
const bar = share => element("span.bar", element("i", [], { style: `width:${100 * share}%` }));

// The address holds the whole state, by names, so that Back works and links outlive a rebuild.
const address = fields => `#${new URLSearchParams(fields)}`;
const link = (script, fields, content, name = "a") => element(name, content, { href: address({ script: script.id, ...fields }) });
const names = (script, steps) => steps.map(step => script.steps[step].name).join(" > ");

// ---- The list, and its search

const wordsOf = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const families = forms.map(family => family.split(" "));
const inflections = word => new Set([word, `${word}s`, word.replace(/s$/, ""), ...families.filter(family => family.includes(word)).flat()]);

// Where a script's words may be found, the best place first.
function placesIn(script) {
  return script.places ??= [
    [0, "", script.title, {}],
    ...script.steps.map(step => [1, "Step: ", step.phrase, { step: step.name }]),
    ...script.steps.map(step => [2, "Step: ", `${step.phrase} (also ${step.verbs.join(", ")})`, { step: step.name }, step.verbs]),
    ...script.roles.map(role => [2, "Role: ", [...new Set([role.name, ...role.fillers])].join(", "), {}]),
    ...script.documents.flatMap(each => each.sentences.map(([, text]) => [3, "Sentence: ", text, { document: each.name }])),
  ].map(([rank, label, text, fields, only]) => ({ rank, label, text, fields, words: wordsOf(only?.join(" ") ?? text) }));
}

function entry(script, place, wanted) {
  const count = script.situation_documents, largest = Math.max(...scripts.map(each => each.situation_documents), 1);
  const isWanted = piece => wanted.some(forms => forms.has(wordsOf(piece)[0]));
  const match = place?.rank > 0 && [place.label, place.text.split(/([\p{L}\p{N}]+)/u).map(piece => isWanted(piece) ? element("mark.hit", piece) : piece)];
  return element("li", link(script, place?.fields, [
    element("span.number", script.is_kind && `${scripts.filter(each => each.is_kind).indexOf(script) + 1}.`),
    element("span", [element("b", script.title), element("small", match || script.outline.replaceAll(" > ", " → "))]),
    element("span.share", [element("b", number(count)), ` (${percent(count, size)})`, bar(count / largest)]),
  ], "a.row"));
}

function showList(query) {
  const wanted = wordsOf(query).map(inflections), kinds = scripts.filter(script => script.is_kind);
  const found = scripts
    .map(script => [script, wanted.length && placesIn(script).find(({ words }) => wanted.every(forms => words.some(word => forms.has(word))))])
    .filter(([, place]) => place !== undefined).sort(([, a], [, b]) => a.rank - b.rank || 0);
  const none = size - sum(kinds.map(kind => kind.situation_documents)), where = scripts[0]?.where.join(" and ");
  byId("about").textContent = `${counted(size, "document")}${where ? ` with ${where}` : ""}. ` + (kinds.length
    ? `${number(size - none)} are sorted into ${counted(kinds.length, "kind")}, and ${number(none)} (${percent(none, size)}) are of no kind.`
    : "No kind recurs in them.");
  if (byId("search").value !== query) byId("search").value = query;
  byId("count").textContent = wanted.length ? `In ${number(found.length)} of ${counted(scripts.length, "script")}, by the sentences that this page holds.` : "";
  byId("list").replaceChildren(...[[true, "Kinds, with their main steps and their documents"], [false, "Scripts around chosen events"]].flatMap(([isKind, title]) => {
    const entries = found.filter(([script]) => script.is_kind === isKind).map(([script, place]) => entry(script, place, wanted));
    return entries.length ? [element("h2", title), element("ul.rows", entries)] : [];
  }));
}

// ---- Steps, roles and sentences

function chip(text, role, name) {
  const mark = element("mark.role", text), [color, background] = colours[role] ?? [];
  if (color) Object.assign(mark.style, { color, background });
  if (name && !wordsOf(text).includes(wordsOf(name)[0])) mark.dataset.label = name;
  return mark;
}
const phrase = step => joined(step.parts.map(({ text, role }) => role === null ? element("b", text) : chip(text, role)), " ");
const numbered = step => [step.number && `${step.number}. `, phrase(step)];
const stepLink = (script, index) => link(script, { step: script.steps[index].name }, script.steps[index].name, "a.pill");
const pathOf = (script, steps) => steps.length ? joined(steps.map(step => element("span.pill", script.steps[step].name)), " → ") : "None of the steps";

function quotation(script, text, marks) {
  if (text === null) return note("The sentence's text is not stored.");
  const characters = [...text], pieces = []; // offsets count code points
  let done = 0;
  for (const [start, end, , role] of [...marks].sort((a, b) => a[0] - b[0])) {
    const from = Math.max(start, done), words = characters.slice(from, end).join("");
    if (!words) continue;
    pieces.push(characters.slice(done, from).join(""), role === null ? element("mark.verb", words) : chip(words, role, script.roles[role].name));
    done = end;
  }
  return element("blockquote", [pieces, characters.slice(done).join("")]);
}

function citation(script, name, sentences = []) {
  const isHeld = script.documents.some(each => each.name === name), label = element("bdi", `Document ${name}`);
  const where = sentences.length > 0 && `, sentence${sentences.length > 1 ? "s" : ""} ${sentences.map(n => n + 1).join(" and ")}`;
  return element("cite", [isHeld ? link(script, { document: name }, label) : label, where]);
}

function inBatches(items, draw) {
  const list = element("ul.quotes"), more = element("button.more", "Show more");
  const add = () => {
    const added = items.slice(list.children.length, list.children.length + BATCH).map(item => element("li", draw(item)));
    list.append(...added);
    more.hidden = list.children.length === items.length;
    return added[0];
  };
  more.onclick = () => add().querySelector("a")?.focus();
  add();
  return [list, more];
}

const command = (script, options) => element("code", `${script.command} ${options}`);
const sampleNote = (script, held, total, options) => held < total &&
  element("p.sample", [`A sample: this page holds ${number(held)} of these ${counted(total, "document")}. For all: `, command(script, options)]);

// ---- What stands beside the figure

function stepsView(script) {
  const total = script.situation_documents;
  const row = (step, index) => {
    const after = script.order.filter(edge => edge.after === index).map(edge => script.steps[edge.before].number);
    const instead = alternatives(script, index).map(other => script.steps[other].name);
    const remarks = [/\.ya?ml$/i.test(script.id) && step.name, after.length && `after step${after.length > 1 ? "s" : ""} ${after.join(", ")}`, instead.length && `seldom with: ${instead.join(", ")}`];
    return element("li", link(script, { step: step.name }, [
      element("span.number", step.number && `${step.number}.`),
      element("span", [phrase(step), element("small", remarks.filter(Boolean).join(" · "))]),
      element("span.share", [element("b", percent(step.documents, total)), ` (${number(step.documents)})`, bar(step.documents / total)]),
    ], "a.row"));
  };
  const rows = script.steps.map(row), placed = script.steps.filter(step => step.number).length;
  return rows.length ? [
    element("h2", "Steps"), note(`With the share of the ${counted(total, "document")} that tell each. Choose one to read them.`),
    element("ul.rows", rows.slice(0, placed)),
    placed < rows.length && rows.length > 1 && element("h3", "Order not settled"), element("ul.rows", rows.slice(placed)),
  ] : [];
}

const alternatives = (script, index) => script.branches.filter(pair => pair.includes(index)).flat().filter(other => other !== index);
const votesOf = edge => `${counted(edge.documents, "document")} for, ${number(edge.against)} against`;

function stepView(script, index) {
  const step = script.steps[index], held = script.documents.filter(each => each.path.includes(index));
  const neighbours = (here, there) => script.order.filter(edge => edge[here] === index).map(edge =>
    [link(script, { arrow: names(script, [edge.before, edge.after]) }, script.steps[edge[there]].name), ` (${votesOf(edge)})`]);
  const facts = {
    "Comes after": neighbours("after", "before"),
    "Comes before": neighbours("before", "after"),
    "Seldom told with": alternatives(script, index).map(other => stepLink(script, other)),
    "Also written as": step.verbs.length ? [step.verbs.join(", ")] : [],
  };
  return [
    element("h2", numbered(step)),
    element("p", `Told in ${number(step.documents)} of ${counted(script.situation_documents, "document")} (${percent(step.documents, script.situation_documents)}).`),
    !step.number && script.steps.length > 1 && note("The evidence does not settle its place in time."),
    element("dl", Object.entries(facts).map(([name, items]) => items.length > 0 && [element("dt", name), element("dd", items.map(item => element("div", item)))])),
    sampleNote(script, held.length, step.documents, "--evidence evidence.csv"),
    inBatches(held, each => {
      const [sentence, text, , marks] = each.sentences.find(([, , steps]) => steps.includes(index));
      return [quotation(script, text, marks.filter(mark => mark[2] === index)), citation(script, each.name, [sentence])];
    }),
  ];
}

function arrowView(script, index) {
  const edge = script.order[index], [before, after] = [edge.before, edge.after].map(step => script.steps[step].name);
  const marksOf = ({ marks }) => marks.map(({ start, end, role }) => [start, end, null, role]);
  const vote = ([, , , quote]) => {
    const told = quote.then.sentence === quote.sentence ? [{ ...quote, marks: [...quote.marks, ...quote.then.marks] }]
      : [quote, quote.then].sort((a, b) => a.sentence - b.sentence);
    const quotes = told.map(each => quotation(script, each.text, marksOf(each)));
    return element("li", [note(`By ${cues[quote.cue]}:`), quotes, citation(script, quote.document, told.map(each => each.sentence))]);
  };
  const side = (title, count, n) => count > 0 && [
    element("h3", `${title}: ${counted(count, "document")}`),
    note(Object.entries(script.cues[index][n]).map(([cue, count]) => `${number(count)} by ${cues[cue]}`).join(", ")),
    element("ul.quotes", script.votes.filter(each => each[1] === index && each[2] === n).map(vote)),
  ];
  return [
    element("h2", [stepLink(script, edge.before), " → ", stepLink(script, edge.after)]),
    element("p", `${votesOf(edge)}.`),
    note("A document of this script votes once, if it shows the order. An arrow needs a clear majority, with retellings of one story counted as one."),
    sampleNote(script, script.votes.filter(each => each[1] === index).length, edge.documents + edge.against, "--quotes all"),
    side(`For “${before}” first`, edge.documents, 0), side(`Against, with “${after}” first`, edge.against, 1),
  ];
}

function pathView(script, index) {
  const { steps, documents } = script.variants.paths[index];
  const held = script.documents.filter(each => String(each.path) === String(steps));
  return [
    element("h2", pathOf(script, steps)), element("p", `The path of ${counted(documents, "document")}.`),
    sampleNote(script, held.length, documents, "--table table.csv"),
    inBatches(held, each => [
      each.sentences.filter(([, , told], n) => steps.length ? told.length : !n).map(([, text, , marks]) => quotation(script, text, marks)),
      citation(script, each.name),
    ]),
  ];
}

function documentView(script, index) {
  const { name, path, sentences, cells, is_whole } = script.documents[index], columns = script.columns.slice(-cells.length);
  const facts = (from, to, label) => element("dl", cells.slice(from, to).map((value, n) =>
    value !== null && [element("dt", label(from + n)), element("dd", String(value))]));
  return [
    element("h2", element("bdi", `Document ${name}`)),
    element("h3", "Its path"), element("p.path", path.length ? joined(path.map(step => stepLink(script, step)), " → ") : pathOf(script, [])),
    element("h3", is_whole ? "Its text, with the steps found" : "The first sentences that tell each step"),
    element("ol.text", sentences.map(([sentence, text, steps, marks]) => element(steps.length ? "li" : "li.untold", [
      quotation(script, text, marks), [...new Set(steps)].map(step => element("span.pill", script.steps[step].name)),
    ], { value: sentence + 1 }))),
    element("h3", "Who and what takes part"), facts(0, script.roles.length, role => chip(script.roles[role].name, role)),
    cells.length > script.roles.length && [element("h3", "Its metadata"), facts(script.roles.length, undefined, n => columns[n])],
  ];
}

// For each field of the address: the names that it may have, and its view.
const VIEWS = {
  step: [script => script.steps.map(step => step.name), stepView],
  arrow: [script => script.order.map(edge => names(script, [edge.before, edge.after])), arrowView],
  path: [script => script.variants.paths.map(path => names(script, path.steps)), pathView],
  document: [script => script.documents.map(each => each.name), documentView],
};

// ---- A script's overview

function figure(script) {
  const svg = new DOMParser().parseFromString(script.figure, "image/svg+xml").documentElement;
  const [, , width, height] = svg.dataset.graph.split(" ");
  svg.setAttribute("viewBox", svg.dataset.graph);
  svg.querySelector("title").remove();
  // The list of steps says the same, and is the way to them by keyboard.
  Object.assign(svg, { role: "img", ariaLabel: "The order of the steps", style: `max-width:${1.1 * width}px;aspect-ratio:${width}/${height}` });
  for (const path of svg.querySelectorAll(".order path")) path.after(Object.assign(path.cloneNode(), { style: "stroke:transparent;stroke-width:14" }));
  for (const field of ["step", "arrow"]) for (const part of svg.querySelectorAll(`[data-${field}]`))
    part.onclick = () => { location.hash = address({ script: script.id, [field]: VIEWS[field][0](script)[part.dataset[field]] }); };
  return svg;
}

function comparison(script) {
  const { column, groups, more } = script.by, large = groups.filter(group => !group.is_small), small = groups.filter(group => group.is_small);
  const whole = share => Math.round(100 * share);
  const row = ({ value }, { share, low, high, differs }) => element(differs ? "tr.differs" : "tr", [
    element("th", value),
    element("td", element("span.interval", [element("i", [], { style: `left:${100 * low}%;right:${100 - 100 * high}%` }), element("b", [], { style: `left:${100 * share}%` })])),
    element("td", [element("b", `${whole(share)}%`), ` (${whole(low)}–${whole(high)})`, differs && ` ${differs}`]),
  ]);
  const cells = large.flatMap(group => group.cells), sizes = some => some.map(group => `${group.value} (${number(group.documents)})`).join(", ");
  // Those that differ come first. The step that makes the groups is all of one, and is left out.
  const differs = n => large.some(group => group.cells[n].differs);
  const steps = [...script.steps.keys()].filter(n => groups[0]?.value !== `with ${script.steps[n].name}`).sort((a, b) => differs(b) - differs(a));
  return section("by", column.startsWith("step:") ? `What goes with “${column.slice(5)}”` : `Compared by ${column}`,
    note(["The share of each group's documents that tell a step, with its 95% interval. ",
      cells.some(cell => cell.differs) ? "“Higher” and “lower” mark a difference from the other groups beyond noise."
      : cells.some(cell => cell.p !== null) ? "No difference is beyond noise." : "There are not two groups large enough to compare."]),
    large.length > 0 && element("p", `Groups, with their documents: ${sizes(large)}.`),
    small.length > 0 && element("p", `Too small to compare: ${sizes(small)}.`),
    more > 0 && note(`${counted(more, "smaller group")} left out of this page.`),
    large.length > 0 && steps.map(n => element("table", [element("caption", phrase(script.steps[n])), large.map(group => row(group, group.cells[n]))])));
}

function variants(script) {
  const { paths, distinct, departures } = script.variants, total = script.situation_documents, name = step => `“${script.steps[step].name}”`;
  const shared = paths.filter(path => path.documents > 1);
  return section("variants", "Commonest paths",
    note(`A path is the steps that one document tells, in their order. There are ${number(distinct)} different ones${shared.length ? "" : ", and no two documents share one"}.`),
    element("ul.rows", shared.map(({ steps, documents }) => element("li", link(script, { path: names(script, steps) }, [
      element("span.path", pathOf(script, steps)),
      element("span.share", [element("b", percent(documents, total)), ` (${number(documents)})`, bar(documents / total)]),
    ], "a.row")))),
    departures.length > 0 && element("details", [element("summary", "The documents that depart most"), element("ul.quotes", departures.map(each => element("li", [
      citation(script, each.document),
      [...each.missing.map(step => `no ${name(step)}`), ...each.reversed.map(([a, b]) => `${name(a)} before ${name(b)}`)].join(", "),
    ])))]));
}

function save(script, text, extension) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", [], { href, download: `${wordsOf(script.title).join("-").slice(0, 60) || "script"}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The rows of `--table`. A spreadsheet would run a cell that opens like a formula.
function table(script) {
  const asText = value => typeof value === "string" && /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  const rows = script.documents.map(({ name, path, sentences, cells }) => [
    name, script.id, script.title, names(script, path),
    ...script.steps.map((_, step) => sentences.find(([, , steps]) => steps.includes(step))?.[1]), ...cells,
  ]);
  return `\ufeff${[script.columns, ...rows].map(row => row.map(value => `"${String(asText(value) ?? "").replaceAll('"', '""')}"`).join(",")).join("\n")}\n`;
}

function overview(script) {
  const total = script.situation_documents, isSample = script.documents.length < total, hasSteps = script.steps.length > 0;
  const button = (label, text, extension) => element("button", label, { onclick: () => save(script, text(), extension) });
  const role = ({ name, fillers, documents }, n) => {
    const others = fillers.filter(filler => filler.toLowerCase() !== name.toLowerCase()).join(", ");
    return element("li", [chip(name, n), ` in ${percent(documents, total)}`, others && element("small", `${fillers.includes(name) ? "also" : "such as"} ${others}`)]);
  };
  const lesser = script.roles.slice(colours.length).map(({ name, documents }, n) => [chip(name, colours.length + n), `\u00a0${percent(documents, total)}`]);
  return [
    element("header", [
      hasList && element("a", "← All scripts", { href: address({ query }), id: "all" }),
      element("h1", script.title, { tabIndex: -1 }),
      element("p", `${counted(total, "document")} of ${number(size)}${script.where.length ? ` with ${script.where.join(" and ")}` : ""}. Every share is of these ${number(total)}.`),
      script.note && element("p.sample", script.note),
    ]),
    script.roles.length > 0 && section("roles", "Who and what takes part", note("Each role, with the share of documents in which it takes part in a step, and other words that fill it."),
      element("ul", script.roles.slice(0, colours.length).map(role)),
      lesser.length > 0 && note(["Other roles: ", joined(lesser, ", ")])),
    hasSteps && script.by && comparison(script),
    script.order.length > 0 && section("figure", "Order", note("Arrows run from earlier to later, and a document may skip any step. Where no chain of arrows joins two steps, their order is not settled."), figure(script)),
    hasSteps && variants(script),
    hasSteps && section("save", "Save",
      button("Script file", () => script.file, "yaml"),
      button(isSample ? "Table (sample)" : "Table", () => table(script), isSample ? "sample.csv" : "csv"),
      button("Figure", () => script.figure, "svg"),
      sampleNote(script, script.documents.length, total, "--table table.csv")),
  ].filter(Boolean);
}

// ---- Following the address

const left = new Map(); // for each address, where the reader was on leaving it
let drawn = null, query = "", current = null;

function show() {
  const fields = new URLSearchParams(location.hash.slice(1)), id = fields.get("script") ?? (hasList ? null : scripts[0].id);
  const script = scripts.find(each => each.id === id) ?? (hasList ? null : scripts[0]);
  const field = Object.keys(VIEWS).find(name => fields.has(name));
  const index = script?.id === id && field ? VIEWS[field][0](script).indexOf(fields.get(field)) : -1;
  const lost = id !== null && script?.id !== id ? `script “${id}”` : script && field && index < 0 && `${field} “${fields.get(field)}”`;
  const links = () => [...document.querySelectorAll("main:not([hidden]) a")];
  left.set(current, { page: scrollY, side: byId("side").scrollTop, focus: links().indexOf(document.activeElement) });
  const isFirst = current === null, isSameScript = script && script === drawn;
  current = location.hash;

  Object.assign(byId("stale"), { hidden: !lost, textContent: lost ? `The ${lost} is not in this file.` : "" });
  document.title = `eventlm: ${script?.title ?? "scripts"}`;
  byId("home").hidden = Boolean(script);
  byId("script").hidden = !script;
  byId("script").classList.toggle("open", index >= 0);
  if (!script) showList(query = fields.get("query") ?? "");
  else {
    if (!isSameScript) byId("overview").replaceChildren(...overview(script));
    const view = index < 0 ? stepsView(script) : [link(script, {}, `← ${script.title}`, "a.back"), VIEWS[field][1](script, index)];
    byId("side").replaceChildren(element("div", view));
    for (const part of document.querySelectorAll(".step, .order")) {
      const isOnPath = index >= 0 && ({ document: script.documents[index]?.path, path: script.variants.paths[index]?.steps })[field]?.includes(Number(part.dataset.step));
      part.classList.toggle("chosen", Boolean(isOnPath) || part.dataset[field] === String(index));
    }
  }
  drawn = script;

  const before = left.get(current), heading = document.querySelector(index >= 0 ? "#side h2" : "main:not([hidden]) h1");
  const isBeside = getComputedStyle(byId("side")).position === "sticky";
  heading.tabIndex = -1;
  if (!isFirst || index >= 0) (links()[before?.focus] ?? heading).focus({ preventScroll: true });
  if (lost || !(isSameScript && isBeside)) scrollTo(0, lost ? 0 : before?.page ?? 0);
  byId("side").scrollTop = before?.side ?? 0;
}

byId("search").oninput = ({ target }) => {
  history.replaceState(null, "", current = address({ query: query = target.value }));
  showList(query);
};
byId("search").form.onsubmit = event => {
  event.preventDefault();
  byId("list").querySelector("a")?.click();
};
addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key], stops = [...event.target.closest("#home, #side, section")?.querySelectorAll("input, a.row") ?? []];
  if (move && stops.includes(event.target)) stops[stops.indexOf(event.target) + move]?.focus();
  else if (event.key === "Escape" && drawn) (document.querySelector(".back") ?? byId("all"))?.click();
  else if (event.key === "/" && !drawn && event.target !== byId("search")) byId("search").focus();
  else return;
  event.preventDefault();
});
history.scrollRestoration = "manual";
addEventListener("popstate", show);
show();
