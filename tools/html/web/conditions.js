// Conditions on a device's capabilities, written in the URL as "TEST NAME" or "TEST NAME NUMBER".

const TESTS = new Map([
  ["has", {text: "is supported", holds: (value) => isYes(value)}],
  ["lacks", {text: "is not supported", holds: (value) => !isYes(value)}],
  ["min", {text: "is at least", needsNumber: true, holds: (value, bound) => value.number >= bound}],
  ["max", {text: "is at most", needsNumber: true, holds: (value, bound) => value.number <= bound}],
  ["equals", {text: "is exactly", needsNumber: true, holds: (value, to) => value.number === to}],
]);

function isLimit(fact) {
  return fact.kind === "query" && fact.values.some(([, , number]) => typeof number === "number");
}

const capabilities = [
  ...["extension", "feature", "format"].flatMap(factsOf), ...factsOf("query").filter(isLimit),
];

/** As in --where, the letter case is free, and a limit needs no CL_DEVICE_. */
function findCapability(name) {
  const spellings = [name.toLowerCase(), `cl_device_${name.toLowerCase()}`];
  return capabilities.find((fact) => fact.name === name) ??
    capabilities.find((fact) => spellings.includes(fact.name.toLowerCase()));
}

/** Reads "256" or "48 KiB". K, KB and KiB all mean 1024, as in the OpenCL specification. */
function parseSize(text) {
  const match = text.match(/^(\d+(?:\.\d+)?)(?:([kmgt])i?)?b?$/i);
  return match ? match[1] * 1024 ** " kmgt".indexOf(match[2]?.toLowerCase() ?? " ") : undefined;
}

/** Returns {fact, label, holds}, or {error}. */
function parseCondition(written) {
  const [testName, ...words] = written.split(" ");
  const test = TESTS.get(testName);
  if (!test) return {error: `“${written}” is not a condition.`};
  const bound = test.needsNumber ? words.pop() ?? "" : "";
  const name = words.join(" ");
  const fact = findCapability(name);
  if (!fact) return {error: `No persona here has an extension, feature, format or limit “${name}”.`};
  if (isLimit(fact) !== Boolean(test.needsNumber)) {
    return {error: `${fact.name} ${isLimit(fact) ? "needs a" : "is not a"} number.`};
  }
  const number = parseSize(bound);
  if (test.needsNumber && number === undefined) {
    return {error: "Enter a number, or a size such as 48 KiB."};
  }
  return {fact, label: `${fact.name} ${test.text} ${bound}`.trim(),
    holds: (value) => test.holds(value, number)};
}

/** The form that adds a condition to `state`, and the buttons that remove one. */
function conditionEditor(state, onchange) {
  const name = el("input", {name: "capability", list: "capabilities", autocomplete: "off",
    autocapitalize: "off", spellcheck: "false", placeholder: "cl_khr_fp16, local_mem_size…"});
  const test = el("select", {name: "test"});
  const bound = el("input", {name: "bound", autocomplete: "off", placeholder: "48 KiB"});
  const boundField = labelled("Number", bound);
  const error = el("p.error", {role: "alert"});
  const chosen = el("ul.chips.conditions");

  const fitToName = () => {
    const fact = findCapability(name.value.trim());
    const needsNumber = Boolean(fact && isLimit(fact));
    if (test.length && boundField.hidden !== needsNumber) return;
    boundField.hidden = !needsNumber;
    fill(test, [...TESTS].filter(([, own]) => Boolean(own.needsNumber) === needsNumber)
      .map(([value, {text}]) => el("option", {value}, text)));
  };
  const showChosen = () => fill(chosen, state.getAll("if").map((written) => {
    const label = parseCondition(written).label ?? written;
    const onclick = () => setConditions(state.getAll("if").filter((other) => other !== written));
    return el("li",
      el("button", {type: "button", onclick, "aria-label": `Remove: ${label}`}, label, " ×"));
  }));
  const setConditions = (conditions) => {
    state.delete("if");
    for (const written of distinct(conditions)) state.append("if", written);
    showChosen();
    name.focus();
    onchange();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const number = boundField.hidden ? "" : ` ${bound.value.replace(/\s/g, "")}`;
    const written = `${test.value} ${name.value.trim()}${number}`;
    const problem = parseCondition(written).error;
    fill(error, problem);
    if (problem) return;
    name.value = bound.value = "";
    fitToName();
    setConditions([...state.getAll("if"), written]);
  };

  name.addEventListener("input", fitToName);
  fitToName();
  showChosen();
  return [
    el("form.fields", {onsubmit}, labelled("Extension, feature, image format or limit", name),
      labelled("Condition", test), boundField, el("button.primary", "Add condition")),
    el("datalist", {id: "capabilities"}, capabilities.map((fact) => el("option", {value: fact.name}))),
    error, chosen,
  ];
}
