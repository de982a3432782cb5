// Parts that several views share.

function personaAddress(device) {
  const {persona} = device;
  return address("persona", {name: persona.name, device: persona.devices[1] ? device.number : ""});
}

function factLink(fact) {
  const href = address("fact", {kind: fact.kind, name: fact.general.name});
  return el("a.name", {href}, breakable(fact.name));
}

function evidenceTag(evidence, text = evidence) {
  return el(`span.tag.${evidence}`, {title: EVIDENCE.get(evidence)}, text);
}

function originTag(persona) {
  return evidenceTag(EVIDENCE_OF_ORIGIN.get(persona.origin), persona.origin);
}

function evidenceLegend() {
  return el("details.quiet", el("summary", "What the labels mean"), el("dl.pairs",
    [...EVIDENCE].map(([name, meaning]) => [el("dt", evidenceTag(name)), el("dd", meaning)])));
}

function valueText(value) {
  const longest = 200;
  if (value.text.length <= longest) return el("span.value", value.text);
  return el("details.quiet",
    el("summary", value.items ? counted(value.items.length, "item") : shortened(value.text, 40)),
    el("span.value", value.text));
}

/** A value is never shown without how it is known. */
function markedValue(value, shown = value && valueText(value)) {
  if (!value) return el("span.muted", NOT_KNOWN);
  return [shown, " ", evidenceTag(value.evidence),
    value.source && el("span.source", " ", linkified(value.source))];
}

/** A link for each persona. It names the devices if only some of the persona's are meant. */
function personaChips(someDevices) {
  return el("ul.chips", [...groupBy(someDevices, (device) => device.persona)].map(([persona, own]) =>
    el("li", el("a", {href: personaAddress(own[0]), title: own[0].title}, persona.name,
      own.length < persona.devices.length &&
        el("small", ` device ${own.map((device) => device.number).join(", ")}`)))));
}

function table(className, headings, rows) {
  return el(`table.${className}`,
    el("thead", el("tr", headings.map((heading) => el("th", {scope: "col"}, heading)))),
    el("tbody", rows));
}

/** A section that builds its content when it is first opened. */
function lazySection(summary, isOpen, build) {
  const body = el("div", isOpen && build());
  const ontoggle = () => body.hasChildNodes() || fill(body, build());
  return el("details.card", {open: isOpen && "", ontoggle}, el("summary", summary), body);
}

function labelled(label, control) {
  return el("label.field", el("span", label), control);
}

function searchField(label, state, placeholder) {
  return labelled(label, el("input", {type: "search", name: "q", value: state.get("q") ?? "",
    placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: "false"}));
}

/** `options` are pairs of a value and its text. */
function selectField(label, name, chosen, options) {
  return labelled(label, el("select", {name}, options.map(([value, text]) =>
    el("option", {value, selected: value === (chosen ?? "") && ""}, text))));
}

function checkField(label, name, state) {
  return el("label.check",
    el("input", {type: "checkbox", name, value: "1", checked: state.has(name) && ""}), label);
}

/**
 * Fields, and below them what `show(state)` returns: {status, content}. A change of a field changes
 * the URL and that content only, so the focus stays where it is.
 */
function liveForm(view, state, fields, show) {
  const status = el("p.status", {role: "status"});
  const results = el("div.results");
  const refresh = () => {
    const shown = show(state);
    fill(status, shown.status);
    fill(results, shown.content);
  };
  const onchanged = ({target}) => {
    const value = target.type === "checkbox" && !target.checked ? "" : target.value;
    if (value === (state.get(target.name) ?? "")) return;
    if (value) state.set(target.name, value);
    else state.delete(target.name);
    remember(view, state, target.type === "search" ? target.name : "");
    refresh();
  };
  refresh();
  const form = el("form.fields",
    {oninput: onchanged, onchange: onchanged, onsubmit: (event) => event.preventDefault()}, fields);
  return {form, status, results, refresh, all: [form, status, results]};
}

function kindTabs(view, kinds, current) {
  return el("nav.tabs", {"aria-label": "Kinds of fact"}, kinds.map((kind) =>
    el("a", {href: address(view, {kind}), "aria-current": kind === current && "page"},
      KINDS.get(kind).title)));
}

function missingView(what) {
  return {title: "Not found", content: el("p", `This site has no ${what}. `,
    el("a", {href: "#personas"}, "See all personas."))};
}
