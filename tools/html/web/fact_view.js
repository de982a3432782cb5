// One fact: which drivers have which value, and how that is known.

function reactionTag(reaction) {
  const {glyph, meaning} = REACTIONS.get(reaction);
  return el("span.reaction", el(`span.mark.${reaction}`, {"aria-hidden": "true"}, glyph), meaning);
}

/** The devices that have one value, in a row for each way in which it is known. */
function evidenceRows(fact, members) {
  const isConduct = KINDS.get(fact.kind).isConduct;
  const byEvidence = groupBy(members, (device) => fact.on(device).evidence);
  const rows = (evidence) => [...groupBy(byEvidence.get(evidence) ?? [], (device) =>
    fact.on(device).source || (isConduct && device.persona.isProbed ? driverTitle(device) : ""))]
    .map(([source, own]) => el("div.holders", {"data-evidence": evidence},
      el("p", evidenceTag(evidence), " ", el("span.source", linkified(source))), personaChips(own)));
  const inferred = byEvidence.get("inferred") ?? [];
  return [
    [...EVIDENCE.keys()].filter((evidence) => evidence !== "inferred").map(rows),
    // Borrowed values would otherwise bury the observations.
    personaCount(inferred) > 6 ? el("details.quiet",
      el("summary", `${counted(personaCount(inferred), "persona")} by inference`), rows("inferred")) :
      rows("inferred"),
  ];
}

function valueGroups(fact, heading) {
  const known = devices.filter((device) => fact.on(device));
  const rank = ({isError, text}) => isError || text === "no" ? 1 : 0;
  const observed = (members) => members.filter((device) => isObserved(fact.on(device))).length;
  const groups = [...groupBy(known, (device) => fact.on(device).text).values()]
    .map((members) => ({members, value: fact.on(members[0])}))
    .sort((a, b) => rank(a.value) - rank(b.value) || b.value.number - a.value.number ||
      observed(b.members) - observed(a.members) || b.members.length - a.members.length);
  return groups.map(({members, value}) => {
    const count = personaCount(members);
    const title = shortened(value.text, 160);
    return el("section.card.group",
      el("header", el(`${heading}.value`, title),
        fact.kind === "rule" && reactionTag(reactionOf(fact, value)),
        el("span.count", shareBar(count, personas.length), counted(count, "persona"))),
      title !== value.text &&
        el("details.quiet", el("summary", "The whole value"), el("p.value", value.text)),
      evidenceRows(fact, members));
  });
}

function unknownGroup(fact) {
  const unknown = devices.filter((device) => !fact.on(device));
  return unknown.length > 0 && el("details.card.unknown",
    el("summary", "Not known", el("small", ` ${counted(personaCount(unknown), "persona")}`)),
    el("p", KINDS.get(fact.kind).unknown ?? "These profiles do not say.",
      fact.exceptions.length > 0 && " Some may have an exception below."),
    personaChips(unknown));
}

function exceptionSection(exception) {
  const conditions = exception.name.split("@").slice(1).map(
    (part) => detailMeanings.get(part) ?? `The function is ${part}.`);
  const outcomes = distinct(devices.map((device) => exception.on(device)?.text).filter(Boolean));
  return lazySection(
    [el("span.name", breakable(exception.name)), el("small.block", prose(conditions.join(" ")),
      " → ", el("span.value", outcomes.join(", ")))],
    false, () => valueGroups(exception, "h3"));
}

function specificationRows(fact) {
  if (fact.kind === "rule") {
    return [["Specification", fact.expected === "accepted" ? "The call is valid." : [
      el("code", fact.expected),
      el("small", "If the specification names no error code, this is the one that clpersona uses."),
    ]]];
  }
  if (KINDS.get(fact.kind).isConduct) {
    return [["What it is", KINDS.get(fact.kind).about], ["Default", fact.expected &&
      [prose(fact.expected), el("small", "clpersona uses this where a profile does not say.")]]];
  }
  const {queries} = catalogueData.reference;
  const isQuery = ["query", "platform"].includes(fact.kind) && Object.hasOwn(queries, fact.name);
  return [["Specification", isQuery && queries[fact.name] && prose(queries[fact.name])]];
}

function factView(state) {
  const fact = factsByKind.get(state.get("kind"))?.get(state.get("name"))?.general;
  if (!fact) return missingView(`fact named “${state.get("name") ?? ""}”`);
  const {one, isConduct} = KINDS.get(fact.kind);
  const topicNote = catalogueData.reference.topicNotes[`${fact.kind} ${fact.topic}`];
  const rows = [...specificationRows(fact), ["Note", topicNote && prose(topicNote)]]
    .filter(([, value]) => value);
  return {title: fact.name, isName: true, section: isConduct ? "conduct" : "facts",
    kicker: [one, fact.topic].filter(Boolean).join(" · "), content: [
      fact.meaning && el("p.lead", prose(fact.meaning)),
      rows.length > 0 &&
        el("dl.pairs.card", rows.map(([term, value]) => [el("dt", term), el("dd", value)])),
      el("div.values", valueGroups(fact, "h2"), unknownGroup(fact)),
      fact.exceptions.length > 0 && [
        el("h2", "Exceptions"),
        el("p", "Some drivers treat some of these calls differently. Of the exceptions that fit " +
          "a call, the narrowest holds."),
        el("div.exceptions", fact.exceptions.map(exceptionSection)),
      ],
      evidenceLegend(),
    ]};
}
