"use strict";
const byId = id => document.getElementById(id);
const { systems, sets, phrases } = JSON.parse(byId("data").textContent);
const form = document.querySelector("#items form"), fields = form.elements;
const PAGE = 10;
const number = count => count.toLocaleString("en");
const textOf = events => events.map(index => phrases[index]).join(", ");

// What each filter asks of the candidates that won in one run. The true one is number 0.
const OUTCOMES = {
  got: winners => winners.length === 1 && winners[0] === 0,
  missed: winners => winners.length > 1 || winners[0] !== 0, // a tie is no win
  tied: winners => winners.length > 1,
};

// Strings become text nodes, so nothing from the corpus is read as HTML.
function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

// The address holds the filters, so that Back, reloading and bookmarks work. A link to a section
// takes the address over, so each entry of the history keeps a copy.
let filters = {};
const addressHasFilters = () => location.hash.includes("=");

function restore() {
  filters = addressHasFilters() ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : history.state ?? filters;
  history.replaceState(filters, "");
  show();
}

function change(changes, { replace = false } = {}) {
  const all = { set: fields.set.value, ...filters, shown: "", ...changes };
  filters = Object.fromEntries(Object.entries(all).filter(([, value]) => value));
  history[replace ? "replaceState" : "pushState"](filters, "", `#${new URLSearchParams(filters)}`);
  show();
}

// Returns the option that is chosen: the first, if the one asked for is not on offer.
function offer(select, options, wanted) {
  const chosen = options.find(option => option.name === wanted) ?? options[0];
  const offered = JSON.stringify(options.map(({ name, title }) => [name, title]));
  // Putting the same options back would close an open list.
  if (select.dataset.offered !== offered)
    select.replaceChildren(...options.map(({ name, title }) => new Option(title ?? name, name)));
  select.dataset.offered = offered;
  select.value = chosen.name;
  return chosen;
}

function patternOf(text) {
  const phrase = text.trim().replace(/\s+/g, " ");
  return phrase ? new RegExp(`(${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu") : null;
}

function marked(text, pattern) {
  return pattern ? text.split(pattern).map((part, index) => index % 2 ? element("mark", part) : part) : [text];
}

// For each of a system's runs, the candidates that it scored highest.
const winnersOf = (runs, item) => runs.map(picks => [picks[item]].flat());

function chip(system, note, isTie) {
  const swatch = element("span", "", { className: "swatch" });
  swatch.style.setProperty("--colour", system.colour);
  const className = `chip${system.isBaseline ? " baseline" : ""}${isTie ? " tie" : ""}`;
  return element("span", [swatch, system.name, ...note ? [" ", element("small", note)] : []], { className, title: system.about });
}

// A chip for each system that has a run whose winners pass the test. Ties get chips of their own.
function chips(rule, item, passes, describeTie) {
  return element("div", systems.flatMap((system, index) => {
    const runs = winnersOf(rule.picks[index], item);
    const sizes = runs.filter(passes).map(winners => winners.length);
    return [...new Set(sizes)].sort((a, b) => a - b).map(size => {
      const share = runs.length > 1 ? `${sizes.filter(each => each === size).length} of ${runs.length} runs` : "";
      return chip(system, [size > 1 ? describeTie(size) : "", share].filter(Boolean).join(", "), size > 1);
    });
  }), { className: "chips" });
}

function article(rule, item, pattern) {
  const [seed, ...candidates] = rule.task.items[item];
  const tiesAll = winners => winners.length === candidates.length;
  const options = candidates.map((events, place) => element("li", [
    ...place ? [] : [element("b", "✓ True:", { className: "truth" }), " "],
    events.length
      ? element("span", marked(textOf(events), filters.seed ? null : pattern), { className: "candidate" })
      : element("em", "No event could be read from this candidate."),
    chips(rule, item, winners => winners.includes(place) && !tiesAll(winners), size => `tie of ${size}`),
  ]));
  const undecided = chips(rule, item, tiesAll, () => "");
  undecided.classList.add("undecided");
  if (undecided.children.length) undecided.prepend(`Tie between all ${candidates.length} candidates: `);
  const heading = element("h4", [
    element("small", `Item ${number(item + 1)} of ${number(rule.task.total)}`),
    seed.length ? element("span", marked(textOf(seed), pattern), { className: "seed" }) : element("em", "No context is given."),
  ], { tabIndex: -1 });
  return element("article", [heading, element("ol", options), undecided]);
}

function show() {
  const set = offer(fields.set, sets, filters.set);
  const rule = offer(fields.rule, set.tasks.flatMap(task => task.rules.map(each => ({ ...each, task }))), filters.rule);
  const choosers = systems.map(({ name, isBaseline }, index) => ({ name, title: isBaseline ? `${name} (baseline)` : name, runs: rule.picks[index] }));
  const demands = Object.entries(OUTCOMES)
    .map(([name, holds]) => ({ holds, ...offer(fields[name], [{ name: "", title: "no filter" }, ...choosers], filters[name]) }))
    .filter(demand => demand.runs);
  if (fields.text.value !== (filters.text ?? "")) fields.text.value = filters.text ?? "";
  fields.seed.checked = Boolean(filters.seed);

  const { items, total } = rule.task, pattern = patternOf(fields.text.value);
  const found = [...items.keys()].filter(item =>
    demands.every(({ holds, runs }) => 2 * winnersOf(runs, item).filter(holds).length > runs.length) &&
    (!pattern || items[item].slice(0, filters.seed ? 1 : undefined).some(events => pattern.test(textOf(events)))));
  const shown = found.slice(0, Math.max(PAGE, Number(filters.shown) || 0));
  const pool = items.length < total ? `the first ${number(items.length)} items (the set has ${number(total)})` : `${number(total)} items`;
  byId("about-task").textContent = rule.about;
  byId("count").textContent = `${number(found.length)} of ${pool} ${found.length === 1 ? "matches" : "match"}.` +
    (shown.length < found.length ? ` Showing ${number(shown.length)} of ${number(found.length)}.` : "");
  byId("more").hidden = shown.length === found.length;
  byId("found").replaceChildren(...shown.map(item => article(rule, item, pattern)));
}

form.oninput = ({ target }) => {
  const value = target === fields.seed ? (target.checked ? "only" : "") : target.value;
  // One Back undoes a whole search, not its last letter.
  change({ [target.name]: value }, { replace: target === fields.text && Boolean(filters.text) });
};
form.onsubmit = event => event.preventDefault();
byId("more").onclick = () => {
  const before = byId("found").children.length;
  change({ shown: String(before + PAGE) }, { replace: true });
  byId("found").children[before].firstChild.focus();
};
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
restore();
if (addressHasFilters() && performance.getEntriesByType("navigation")[0]?.type === "navigate") byId("items").scrollIntoView();
